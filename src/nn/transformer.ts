import type { Dropout, HostArray, Ops, Tensor } from "../backend/ops.js";
import type { ParameterTree } from "../backend/parameters.js";
import { Attention, concatKeysAndValues, type KeysAndValues } from "./attention.js";
import { LayerNorm, Linear } from "./layers.js";

export interface StackSettings {
  layers: number;
  width: number;
  heads: number;
  feedForwardWidth: number;
}

/** Self-attention and a feed-forward net, each followed by its residual and a layer norm. */
class Block {
  readonly attention: Attention;
  private readonly attentionNorm: LayerNorm;
  private readonly expand: Linear;
  private readonly contract: Linear;
  private readonly feedForwardNorm: LayerNorm;

  constructor(tree: ParameterTree, { width, heads, feedForwardWidth }: StackSettings) {
    this.attention = new Attention(tree.child("attention"), { width, heads });
    this.attentionNorm = new LayerNorm(tree.child("attentionNorm"), width);
    this.expand = new Linear(tree.child("expand"), width, feedForwardWidth);
    this.contract = new Linear(tree.child("contract"), feedForwardWidth, width);
    this.feedForwardNorm = new LayerNorm(tree.child("feedForwardNorm"), width);
  }

  forward(states: Tensor, visible: KeysAndValues, bias: Tensor, dropout: Dropout): Tensor {
    return this.afterAttention(states, this.attention.attend(states, visible, bias), dropout);
  }

  afterAttention(states: Tensor, mixed: Tensor, dropout: Dropout): Tensor {
    const attended = this.attentionNorm.forward(states.add(dropout(mixed)));
    const transformed = this.contract.forward(this.expand.forward(attended).relu());
    return this.feedForwardNorm.forward(attended.add(dropout(transformed)));
  }
}

export class TransformerStack {
  private readonly blocks: Block[];
  private readonly ops: Ops;

  constructor(tree: ParameterTree, settings: StackSettings) {
    this.ops = tree.ops;
    this.blocks = Array.from(
      { length: settings.layers },
      (_, index) => new Block(tree.child(index), settings),
    );
  }

  /** Runs `input` [rows, length, width] after `past`. Returns only the new keys and values. */
  forward(
    input: Tensor,
    bias: Tensor,
    dropout: Dropout,
    past?: KeysAndValues[],
  ): { states: Tensor; keysAndValues: KeysAndValues[] } {
    let states = input;
    const keysAndValues = this.blocks.map((block, layer) => {
      const projected = block.attention.project(states);
      const visible = past ? concatKeysAndValues(this.ops, past[layer], projected) : projected;
      states = block.forward(states, visible, bias, dropout);
      return projected;
    });
    return { states, keysAndValues };
  }

  /** Runs one input under several biases, sharing the first layer's projections and scores. */
  forwardEach(input: Tensor, biases: Tensor[], dropout: Dropout): Tensor[] {
    const [first, ...rest] = this.blocks;
    const projected = first.attention.project(input);
    const scores = first.attention.scores(input, projected);
    return biases.map((bias) =>
      rest.reduce(
        (states, block) => block.forward(states, block.attention.project(states), bias, dropout),
        first.afterAttention(input, first.attention.mix(scores.add(bias), projected), dropout),
      ),
    );
  }
}

/** Sinusoids [positions, width], scaled by `scale`. Position 0 is all zeros. */
export function sinusoids(positions: number, width: number, scale: number): HostArray {
  const data = new Float32Array(positions * width).map((_, index) => {
    const position = Math.floor(index / width);
    const column = index % width;
    const angle = position / 10_000 ** ((column - (column % 2)) / width);
    return position === 0 ? 0 : scale * (column % 2 === 0 ? Math.sin(angle) : Math.cos(angle));
  });
  return { data, shape: [positions, width] };
}
