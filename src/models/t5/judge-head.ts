import type { Dropout, Ops, Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { Linear, RmsNorm } from "../../nn/layers.js";
import { attentionBias, complement, paddingBias, paddingMask } from "../../nn/masks.js";
import { maskedMean } from "../../nn/recurrent.js";
import { EncoderLayer, type T5Shape } from "./layers.js";
import type { T5 } from "./t5.js";

/**
 * A token's side; whether the other side has it at all, after the same token, and before the same token; and how
 * near its twin is.
 */
const HINTS = 5;
/** What cosines are multiplied by before their softmax, so that the nearest token takes most of it. */
const SHARPNESS = 20;
/** A pretrained T5's residuals run to hundreds, and would drown a fresh layer's output. */
const HINT_SCALE = 50;

/** 1 where places i and j of values [rows, length] hold the same: [rows, length, length]. */
function agreement(values: Tensor): Tensor {
  return values.unsqueeze(2).equal(values.unsqueeze(1));
}

/**
 * Tells whether two sentences mean the same by reading them together: T5's frozen layers, then layers of its own.
 * Each token is then set against its twin, the nearest token of the other sentence, so that a wrong word or a word in a
 * new role stands out.
 */
export class JudgeHead {
  private readonly ops: Ops;
  /** The gain by which a root-mean-square norm gives a length of 1. */
  private readonly toUnitLength: Tensor;
  private readonly fromHints: Linear;
  private readonly layers: EncoderLayer[];
  private readonly norm: RmsNorm;
  private readonly compare: Linear;
  private readonly salience: Linear;
  private readonly verdict: Linear;

  constructor(
    readonly tree: ParameterTree,
    private readonly t5: T5,
    shape: T5Shape,
    layers: number,
  ) {
    const { width } = shape;
    const findings = Math.ceil(width / 2);
    this.ops = tree.ops;
    this.toUnitLength = tree.constant({
      data: new Float32Array(width).fill(width ** -0.5),
      shape: [width],
    });
    this.fromHints = new Linear(tree.child("fromHints"), HINTS, width, { bias: false });
    this.layers = Array.from(
      { length: layers },
      (_, at) => new EncoderLayer(tree.child(at), shape),
    );
    this.norm = new RmsNorm(tree.child("norm"), width);
    this.compare = new Linear(tree.child("compare"), 2 * width + HINTS, findings);
    this.salience = new Linear(tree.child("salience"), findings, 1, { bias: false });
    this.verdict = new Linear(tree.child("verdict"), 2 * findings, 2);
  }

  /** [rows, 2] */
  logits(first: Tensor, second: Tensor, dropout: Dropout): Tensor {
    const { ops } = this;
    const { tokens, positions, twins, hints } = this.align(first, second);
    const { states, bias } = this.t5.frozenStates(tokens, positions);
    const hinted = states.add(this.fromHints.forward(hints).mul(HINT_SCALE));
    const read = this.norm.forward(
      this.layers.reduce((input, layer) => layer.forward(input, bias, dropout), hinted),
    );
    const findings = this.compare
      .forward(ops.concat([read, read.sub(twins.matmul(read)).abs(), hints], 2))
      .relu();

    // One wrong word spoils a sentence, and a mean alone would dilute it.
    const mask = paddingMask(tokens);
    const weights = this.salience
      .forward(findings)
      .permute([0, 2, 1])
      .add(paddingBias(mask))
      .softmax();
    const pooled = ops.concat([weights.matmul(findings).squeeze(1), maskedMean(findings, mask)], 1);
    return this.verdict.forward(pooled).toFloat();
  }

  /** Joins the sentences. `twins` [rows, length, length] has each token's weights on those of the other side. */
  private align(
    first: Tensor,
    second: Tensor,
  ): { tokens: Tensor; positions: Tensor; twins: Tensor; hints: Tensor } {
    const { ops } = this;
    const joined = (view: (sentence: Tensor, side: number) => Tensor): Tensor =>
      ops.concat([first, second].map(view), 1);
    const tokens = joined((sentence) => sentence.slice(1, 1));
    const before = joined((sentence) => sentence.slice(1, 0, -1));
    const after = joined((sentence) =>
      ops.concat([sentence.slice(1, 2), sentence.slice(1, 0, 1).zerosLike()], 1),
    );
    const sides = joined((sentence, side) => sentence.slice(1, 1).zerosLike().add(side));
    // The second sentence is placed right after the first one's end marker, whatever padding lies between.
    const firstLength = paddingMask(first.slice(1, 1)).sum(1).unsqueeze(1).toInteger();
    const positions = joined((sentence, side) =>
      ops.positions(sentence.slice(1, 1)).add(firstLength.mul(side)),
    );

    const across = complement(agreement(sides)).mul(paddingMask(tokens).unsqueeze(1));
    const equal = agreement(tokens).mul(across);
    const found = [equal, equal.mul(agreement(before)), equal.mul(agreement(after))].map((pairs) =>
      pairs.sum(2).greaterThan(0),
    );
    const directions = ops.rmsNorm(this.t5.words.forward(tokens), this.toUnitLength);
    const cosines = directions.matmul(directions.permute([0, 2, 1])).toFloat();
    const twins = cosines
      .mul(SHARPNESS)
      .add(attentionBias(complement(across)))
      .softmax();
    const hints = ops.concat(
      [sides.toFloat(), ...found, twins.mul(cosines).sum(2)].map((hint) => hint.unsqueeze(2)),
      2,
    );
    return { tokens, positions, twins, hints };
  }
}
