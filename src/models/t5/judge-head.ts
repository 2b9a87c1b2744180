import type { Dropout, Ops, Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { Linear, RmsNorm } from "../../nn/layers.js";
import { attentionBias, complement, paddingBias, paddingMask } from "../../nn/masks.js";
import { maskedMean } from "../../nn/recurrent.js";
import { EncoderLayer, type T5Shape } from "./layers.js";
import type { T5 } from "./t5.js";

/**
 * Features per token: its side; whether the other side has the same token, the same preceding
 * bigram and the same following bigram; and its cosine with the tokens it aligns to.
 */
const HINTS = 5;
/** Inverse temperature of the softmax over cosines, so that the nearest token dominates. */
const SHARPNESS = 20;
/** Scales the projected features to match pretrained T5's residuals, which reach hundreds. */
const HINT_SCALE = 50;

/** [rows, length, length]: 1 where positions i and j of values [rows, length] are equal. */
function agreement(values: Tensor): Tensor {
  return values.unsqueeze(2).equal(values.unsqueeze(1));
}

/**
 * A cross-encoder for same meaning: T5's frozen layers, then trainable ones. Each token's
 * state is compared with that of its nearest token in the other sentence, to detect a wrong
 * word or a changed role.
 */
export class JudgeHead {
  private readonly ops: Ops;
  /** The gain that makes RMSNorm output unit-length vectors. */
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
    const { tokens, positions, alignment, hints } = this.align(first, second);
    const { states, bias } = this.t5.frozenStates(tokens, positions);
    const hinted = states.add(this.fromHints.forward(hints).mul(HINT_SCALE));
    const read = this.norm.forward(
      this.layers.reduce((input, layer) => layer.forward(input, bias, dropout), hinted),
    );
    const findings = this.compare
      .forward(ops.concat([read, read.sub(alignment.matmul(read)).abs(), hints], 2))
      .relu();

    // Attention pooling as well as the mean, which would dilute a single wrong word.
    const mask = paddingMask(tokens);
    const weights = this.salience
      .forward(findings)
      .permute([0, 2, 1])
      .add(paddingBias(mask))
      .softmax();
    const pooled = ops.concat([weights.matmul(findings).squeeze(1), maskedMean(findings, mask)], 1);
    return this.verdict.forward(pooled).toFloat();
  }

  /** Concatenates the pair. `alignment` [rows, length, length] weights the other side's tokens. */
  private align(
    first: Tensor,
    second: Tensor,
  ): { tokens: Tensor; positions: Tensor; alignment: Tensor; hints: Tensor } {
    const { ops } = this;
    const joined = (view: (sentence: Tensor, side: number) => Tensor): Tensor =>
      ops.concat([first, second].map(view), 1);
    const tokens = joined((sentence) => sentence.slice(1, 1));
    const before = joined((sentence) => sentence.slice(1, 0, -1));
    const after = joined((sentence) =>
      ops.concat([sentence.slice(1, 2), sentence.slice(1, 0, 1).zerosLike()], 1),
    );
    const sides = joined((sentence, side) => sentence.slice(1, 1).zerosLike().add(side));
    // The second sentence's positions follow the first's end marker, skipping its padding.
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
    const alignment = cosines
      .mul(SHARPNESS)
      .add(attentionBias(complement(across)))
      .softmax();
    const hints = ops.concat(
      [sides.toFloat(), ...found, alignment.mul(cosines).sum(2)].map((hint) => hint.unsqueeze(2)),
      2,
    );
    return { tokens, positions, alignment, hints };
  }
}
