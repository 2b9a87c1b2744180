import { z } from "zod";
import { Attention, joinOffers, type KeysAndValues, type Seating } from "../../nn/attention.js";
import { Linear, RmsNorm } from "../../nn/layers.js";
import type { Dropout, Ops, Tensor } from "../../tensor/ops.js";
import type { ParameterTree } from "../../tensor/parameters.js";

const size = z.int().positive();

export const t5Shape = z.strictObject({
  width: size,
  heads: size,
  headWidth: size,
  feedForwardWidth: size,
  encoderLayers: size,
  decoderLayers: size,
  /** GELU times a second projection, as in Flan, in place of ReLU. */
  gated: z.boolean(),
  /** Whether the output layer is the word table. */
  tied: z.boolean(),
});
export type T5Shape = z.infer<typeof t5Shape>;

/** T5 does not scale its scores. */
function attention(tree: ParameterTree, { width, heads, headWidth }: T5Shape): Attention {
  return new Attention(tree, { width, heads, headWidth, scaleWidth: 1 });
}

class FeedForward {
  private readonly norm: RmsNorm;
  private readonly gate: Linear | undefined;
  private readonly expand: Linear;
  private readonly contract: Linear;

  constructor(tree: ParameterTree, { width, feedForwardWidth, gated }: T5Shape) {
    const bare = { bias: false };
    this.norm = new RmsNorm(tree.child("norm"), width);
    this.gate = gated ? new Linear(tree.child("gate"), width, feedForwardWidth, bare) : undefined;
    this.expand = new Linear(tree.child("expand"), width, feedForwardWidth, bare);
    this.contract = new Linear(tree.child("contract"), feedForwardWidth, width, bare);
  }

  forward(states: Tensor): Tensor {
    const input = this.norm.forward(states);
    const expanded = this.expand.forward(input);
    return this.contract.forward(this.gate ? this.gate.forward(input).gelu().mul(expanded) : expanded.relu());
  }
}

export class EncoderLayer {
  private readonly norm: RmsNorm;
  private readonly attention: Attention;
  private readonly feedForward: FeedForward;

  constructor(
    readonly tree: ParameterTree,
    shape: T5Shape,
  ) {
    this.norm = new RmsNorm(tree.child("self").child("norm"), shape.width);
    this.attention = attention(tree.child("self"), shape);
    this.feedForward = new FeedForward(tree.child("feedForward"), shape);
  }

  forward(states: Tensor, bias: Tensor, dropout: Dropout): Tensor {
    const input = this.norm.forward(states);
    const attended = states.add(dropout(this.attention.attend(input, this.attention.offer(input), bias)));
    return attended.add(dropout(this.feedForward.forward(attended)));
  }
}

/** What a decoder layer attends to, each with the bias of its scores. */
export interface Sight {
  past: KeysAndValues | undefined;
  pastBias: Tensor;
  source: KeysAndValues;
  sourceBias: Tensor;
  seating: Seating | undefined;
}

export class DecoderLayer {
  readonly cross: Attention;
  private readonly ops: Ops;
  private readonly norm: RmsNorm;
  private readonly attention: Attention;
  private readonly crossNorm: RmsNorm;
  private readonly feedForward: FeedForward;

  constructor(tree: ParameterTree, shape: T5Shape) {
    this.ops = tree.ops;
    this.norm = new RmsNorm(tree.child("self").child("norm"), shape.width);
    this.attention = attention(tree.child("self"), shape);
    this.crossNorm = new RmsNorm(tree.child("cross").child("norm"), shape.width);
    this.cross = attention(tree.child("cross"), shape);
    this.feedForward = new FeedForward(tree.child("feedForward"), shape);
  }

  forward(states: Tensor, sight: Sight, dropout: Dropout): { states: Tensor; offered: KeysAndValues } {
    const input = this.norm.forward(states);
    const offered = this.attention.offer(input);
    const past = sight.past ? joinOffers(this.ops, sight.past, offered) : offered;
    const attended = states.add(dropout(this.attention.attend(input, past, sight.pastBias)));
    const read = attended.add(
      dropout(this.cross.attend(this.crossNorm.forward(attended), sight.source, sight.sourceBias, sight.seating)),
    );
    return { states: read.add(dropout(this.feedForward.forward(read))), offered };
  }
}
