import type { Ops, Tensor } from "../backend/ops.js";
import type { ParameterTree } from "../backend/parameters.js";
import { Linear } from "./layers.js";

/** Each is [rows, heads, length, the width of a head]. */
export type KeysAndValues = { keys: Tensor; values: Tensor };

export function concatKeysAndValues(
  ops: Ops,
  earlier: KeysAndValues,
  later: KeysAndValues,
): KeysAndValues {
  return {
    keys: ops.concat([earlier.keys, later.keys], 2),
    values: ops.concat([earlier.values, later.values], 2),
  };
}

/** Groups the queries of rows that have one source, so that they share its keys and values. */
export type QueriesBySource = {
  /** [sources, perSource]: indices into the flattened [rows, length] queries. */
  queries: Tensor;
  /** [rows, length]: indices into the flattened groups, which undo the grouping. */
  inverse: Tensor;
};

/** From [rows, length, width] to [rows, heads, length, the width of a head]. */
export function splitHeads(states: Tensor, heads: number): Tensor {
  return states.reshape([0, 0, heads, -1]).permute([0, 2, 1, 3]);
}

export function mergeHeads(states: Tensor): Tensor {
  return states.permute([0, 2, 1, 3]).reshape([0, 0, -1]);
}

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

  /** The keys and values of `states` [rows, length, width]. */
  project(states: Tensor): KeysAndValues {
    return {
      keys: splitHeads(this.key.forward(states), this.heads),
      values: splitHeads(this.value.forward(states), this.heads),
    };
  }

  /** `bias` is added to the scores, and broadcasts to [rows, heads, queries, keys]. */
  attend(
    states: Tensor,
    projected: KeysAndValues,
    bias: Tensor,
    queriesBySource?: QueriesBySource,
  ): Tensor {
    return this.mix(
      this.scores(states, projected, queriesBySource).add(bias),
      projected,
      queriesBySource,
    );
  }

  scores(states: Tensor, { keys }: KeysAndValues, queriesBySource?: QueriesBySource): Tensor {
    const projected = this.gathered(this.query.forward(states), queriesBySource?.queries);
    const scaled = this.scale === 1 ? projected : projected.mul(this.scale);
    return splitHeads(scaled, this.heads).matmul(keys.permute([0, 1, 3, 2]));
  }

  mix(scores: Tensor, { values }: KeysAndValues, queriesBySource?: QueriesBySource): Tensor {
    const mixed = mergeHeads(scores.softmax().matmul(values));
    return this.output.forward(this.gathered(mixed, queriesBySource?.inverse));
  }

  private gathered(states: Tensor, order: Tensor | undefined): Tensor {
    return order ? this.ops.embedding(states.reshape([-1, this.innerWidth]), order) : states;
  }
}
