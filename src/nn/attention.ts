import type { Ops, Tensor } from "../tensor/ops.js";
import type { ParameterTree } from "../tensor/parameters.js";
import { Linear } from "./layers.js";

/** Each is [rows, heads, length, the width of a head]. */
export type KeysAndValues = { keys: Tensor; values: Tensor };

export function joinOffers(ops: Ops, earlier: KeysAndValues, later: KeysAndValues): KeysAndValues {
  return { keys: ops.concat([earlier.keys, later.keys], 2), values: ops.concat([earlier.values, later.values], 2) };
}

/** Lets the rows that have one source share its keys: their queries are seated side by side, as if of one sentence. */
export type Seating = {
  /** [sources, seats]: the query in each seat, counting through rows and then places. */
  queries: Tensor;
  /** [rows, length]: the seat of each query, counting through sources and then seats. */
  seats: Tensor;
};

export interface AttentionSettings {
  width: number;
  heads: number;
  /** By default the heads share `width`. */
  headWidth?: number;
  /** Scores are divided by its square root. By default it is the width of one head. */
  scaleWidth?: number;
}

/** Multi-head attention with bias-free projections. */
export class Attention {
  private readonly query: Linear;
  private readonly key: Linear;
  private readonly value: Linear;
  private readonly output: Linear;
  private readonly ops: Ops;
  private readonly heads: number;
  private readonly innerWidth: number;
  private readonly scale: number;

  constructor(
    tree: ParameterTree,
    { width, heads, headWidth = width / heads, scaleWidth = headWidth }: AttentionSettings,
  ) {
    const projection = (name: string): Linear =>
      new Linear(tree.child(name), width, heads * headWidth, { bias: false });
    this.query = projection("query");
    this.key = projection("key");
    this.value = projection("value");
    this.output = new Linear(tree.child("output"), heads * headWidth, width, { bias: false });
    this.ops = tree.ops;
    this.heads = heads;
    this.innerWidth = heads * headWidth;
    this.scale = 1 / Math.sqrt(scaleWidth);
  }

  /** What `states` [rows, length, width] offer to be attended to. */
  offer(states: Tensor): KeysAndValues {
    return { keys: this.splitHeads(this.key.forward(states)), values: this.splitHeads(this.value.forward(states)) };
  }

  /** `bias` is added to the scores, and broadcasts to [rows, heads, queries, keys]. */
  attend(states: Tensor, offered: KeysAndValues, bias: Tensor, seating?: Seating): Tensor {
    return this.mix(this.scores(states, offered, seating).add(bias), offered, seating);
  }

  scores(states: Tensor, { keys }: KeysAndValues, seating?: Seating): Tensor {
    const projected = this.moved(this.query.forward(states), seating?.queries);
    return this.splitHeads(this.scale === 1 ? projected : projected.mul(this.scale)).matmul(keys.permute([0, 1, 3, 2]));
  }

  mix(scores: Tensor, { values }: KeysAndValues, seating?: Seating): Tensor {
    const mixed = scores.softmax().matmul(values).permute([0, 2, 1, 3]).reshape([0, 0, -1]);
    return this.output.forward(this.moved(mixed, seating?.seats));
  }

  private moved(states: Tensor, order: Tensor | undefined): Tensor {
    return order ? this.ops.embedding(states.reshape([-1, this.innerWidth]), order) : states;
  }

  private splitHeads(states: Tensor): Tensor {
    return states.reshape([0, 0, this.heads, -1]).permute([0, 2, 1, 3]);
  }
}
