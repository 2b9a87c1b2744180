import type { Ops, Tensor, TrainingOps } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { Linear } from "../../nn/layers.js";

export const DIFFERENT = 0;
export const SAME = 1;

/** Classifies two encodings as same or different: a linear layer on [u; v; |u − v|; u ⊙ v]. */
export class PairClassifier {
  private readonly layer: Linear;
  private readonly ops: Ops;

  constructor(
    readonly tree: ParameterTree,
    width: number,
  ) {
    this.ops = tree.ops;
    this.layer = new Linear(tree, 4 * width, 2);
  }

  /** [rows, 2] */
  logits(first: Tensor, second: Tensor): Tensor {
    return this.layer
      .forward(this.ops.concat([first, second, first.sub(second).abs(), first.mul(second)], 1))
      .toFloat();
  }
}

/** [rows], for logits [rows, 2]. */
export function probabilityOfSame(logits: Tensor): Tensor {
  return logits
    .softmax()
    .slice(1, SAME, SAME + 1)
    .squeeze(1);
}

/** The mean cross-entropy of logits [rows, 2] against one label for all rows. */
export function labelLoss(
  ops: TrainingOps,
  logits: Tensor,
  label: typeof SAME | typeof DIFFERENT,
): Tensor {
  return ops.mean(logits.logSoftmax().slice(1, label, label + 1)).neg();
}

/** CE(C(x, y), same) + CE(C(x̄, y), different), where x̄ is the source of another row. */
export function pairLoss(
  ops: TrainingOps,
  classifier: PairClassifier,
  source: Tensor,
  target: Tensor,
): { loss: Tensor; accuracy: Tensor } {
  const paired = classifier.logits(source, target);
  const unpaired = classifier.logits(ops.rollRows(source), target);
  const saidSame = (logits: Tensor): Tensor => ops.mean(ops.argmax(logits).toFloat());
  return {
    loss: labelLoss(ops, paired, SAME).add(labelLoss(ops, unpaired, DIFFERENT)),
    accuracy: saidSame(paired).sub(saidSame(unpaired)).add(1).div(2),
  };
}
