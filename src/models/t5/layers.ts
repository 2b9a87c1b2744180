import { z } from "zod";
import type { Dropout, Ops, Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import {
  Attention,
  concatKeysAndValues,
  type KeysAndValues,
  type QueriesBySource,
} from "../../nn/attention.js";
import { Linear, RmsNorm } from "../../nn/layers.js";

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
    return this.contract.forward(
      this.gate ? this.gate.forward(input).gelu("tanh").mul(expanded) : expanded.relu(),
    );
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
    const attended = states.add(
      dropout(this.attention.attend(input, this.attention.project(input), bias)),
    );
    return attended.add(dropout(this.feedForward.forward(attended)));
  }
}

/** What a decoder layer attends to, each with the bias of its scores. */
export interface DecoderContext {
  past: KeysAndValues | undefined;
  pastBias: Tensor;
  source: KeysAndValues;
  sourceBias: Tensor;
  queriesBySource: QueriesBySource | undefined;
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

  forward(
    states: Tensor,
    context: DecoderContext,
    dropout: Dropout,
  ): { states: Tensor; projected: KeysAndValues } {
    const input = this.norm.forward(states);
    const projected = this.attention.project(input);
    const past = context.past ? concatKeysAndValues(this.ops, context.past, projected) : projected;
    const attended = states.add(dropout(this.attention.attend(input, past, context.pastBias)));
    const read = attended.add(
      dropout(
        this.cross.attend(
          this.crossNorm.forward(attended),
          context.source,
          context.sourceBias,
          context.queriesBySource,
        ),
      ),
    );
    return { states: read.add(dropout(this.feedForward.forward(read))), projected };
  }
}
