import { Linear, RmsNorm } from "../../nn/layers.js";
import { complement, presence } from "../../nn/masks.js";
import { meanOverSteps, stepBias } from "../../nn/recurrent.js";
import type { Dropout, Ops, Tensor } from "../../tensor/ops.js";
import type { ParameterTree } from "../../tensor/parameters.js";
import { EncoderLayer, type T5Shape } from "./layers.js";
import type { T5 } from "./t5.js";

/** A token's side, and whether the other side has it: at all, after the same token, and before the same token. */
const HINTS = 4;
/** A pretrained T5's residuals run to hundreds, and would drown a fresh layer's output. */
const HINT_SCALE = 50;

/** 1 where places i and j of values [rows, length] hold the same: [rows, length, length]. */
function agreement(values: Tensor): Tensor {
  return complement(values.unsqueeze(2).sub(values.unsqueeze(1)).abs().greaterThan(0));
}

/**
 * Tells whether two sentences mean the same by reading them together: T5's frozen layers, then layers of its own.
 * Each token is then set against its twin in the other sentence, so that a word in a new role stands out.
 */
export class Judge {
  private readonly ops: Ops;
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
    this.fromHints = new Linear(tree.child("fromHints"), HINTS, width, { bias: false });
    this.layers = Array.from({ length: layers }, (_, at) => new EncoderLayer(tree.child(at), shape));
    this.norm = new RmsNorm(tree.child("norm"), width);
    this.compare = new Linear(tree.child("compare"), 2 * width + HINTS, findings);
    this.salience = new Linear(tree.child("salience"), findings, 1, { bias: false });
    this.verdict = new Linear(tree.child("verdict"), 2 * findings, 2);
  }

  /** [rows, 2] */
  logits(first: Tensor, second: Tensor, dropout: Dropout): Tensor {
    const { ops } = this;
    const { tokens, places, twins, hints } = this.align(first, second);
    const { states, bias } = this.t5.frozenStates(tokens, places);
    const hinted = states.add(this.fromHints.forward(hints).mul(HINT_SCALE));
    const read = this.norm.forward(this.layers.reduce((input, layer) => layer.forward(input, bias, dropout), hinted));
    const ofTwins = twins.matmul(read).div(twins.sum(2).unsqueeze(2).add(1e-6));
    const findings = this.compare.forward(ops.concat([read, read.sub(ofTwins).abs(), hints], 2)).relu();

    // One wrong word spoils a sentence, and a mean alone would dilute it.
    const present = presence(tokens);
    const weights = this.salience.forward(findings).permute([0, 2, 1]).add(stepBias(present)).softmax();
    const pooled = ops.concat([weights.matmul(findings).squeeze(1), meanOverSteps(findings, present)], 1);
    return this.verdict.forward(pooled).toFloat();
  }

  /** Joins the sentences. `twins` [rows, length, length] is 1 between equal tokens of different sides. */
  private align(first: Tensor, second: Tensor): { tokens: Tensor; places: Tensor; twins: Tensor; hints: Tensor } {
    const { ops } = this;
    const joined = (view: (sentence: Tensor, side: number) => Tensor): Tensor =>
      ops.concat([first, second].map(view), 1);
    const tokens = joined((sentence) => sentence.slice(1, 1));
    const before = joined((sentence) => sentence.slice(1, 0, -1));
    const after = joined((sentence) => ops.concat([sentence.slice(1, 2), sentence.slice(1, 0, 1).mul(0)], 1));
    const sides = joined((sentence, side) => sentence.slice(1, 1).mul(0).add(side));
    // The second sentence is placed right after the first one's end marker, whatever padding lies between.
    const firstLength = presence(first.slice(1, 1)).sum(1).unsqueeze(1).toInteger();
    const places = joined((sentence, side) => ops.positions(sentence.slice(1, 1)).add(firstLength.mul(side)));

    const twins = agreement(tokens)
      .mul(complement(agreement(sides)))
      .mul(presence(tokens).unsqueeze(1));
    const found = [twins, twins.mul(agreement(before)), twins.mul(agreement(after))].map((pairs) =>
      pairs.sum(2).greaterThan(0),
    );
    const hints = ops.concat(
      [sides.toFloat(), ...found].map((hint) => hint.unsqueeze(2)),
      2,
    );
    return { tokens, places, twins, hints };
  }
}
