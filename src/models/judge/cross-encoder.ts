import { z } from "zod";
import { type Dropout, noDropout, type Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { Linear } from "../../nn/layers.js";
import { dropoutRate } from "../losses.js";
import type { Architecture, Objective, Sizes } from "../model.js";
import { Deberta, debertaShape } from "./deberta.js";

export const crossEncoderSettings = z
  .strictObject({
    deberta: debertaShape,
    /** How many of the lowest layers are frozen. The embeddings always are. */
    frozenLayers: z.int().nonnegative(),
  })
  .refine(
    ({ deberta }) => deberta.width % deberta.heads === 0,
    "width must be a multiple of heads",
  );
const lossSettings = z.strictObject({ dropout: dropoutRate });
type Settings = z.infer<typeof crossEncoderSettings>;
type LossSettings = z.infer<typeof lossSettings>;

/** Encodes a source and its rewording as one sequence, and scores meaning and fluency. */
export class CrossEncoder {
  readonly trainable: Tensor[];
  private readonly encoder: Deberta;
  private readonly pooler: Linear;
  private readonly classifier: Linear;

  constructor(tree: ParameterTree, { deberta, frozenLayers }: Settings, sizes: Sizes) {
    const head = tree.child("head");
    this.encoder = new Deberta(
      tree.child("encoder"),
      deberta,
      sizes.vocabulary,
      2 * sizes.positions,
    );
    this.pooler = new Linear(head.child("pooler"), deberta.width, deberta.width);
    this.classifier = new Linear(head.child("classifier"), deberta.width, 2);
    const layers = this.encoder.layers.slice(frozenLayers).map((layer) => layer.tree);
    this.trainable = [...layers, head].flatMap((module) => module.tensors());
  }

  /** Meaning and fluency logits [rows, 2], for pairs [rows, length] joined by an end marker. */
  logits(pairs: Tensor, dropout: Dropout = noDropout): Tensor {
    const pooled = this.pooler.forward(this.encoder.firstState(pairs, dropout)).gelu("none");
    return this.classifier.forward(dropout(pooled)).toFloat();
  }
}

/** Binary cross-entropy of each output, over the rows that have its label. */
function objective(model: CrossEncoder, settings: LossSettings): Objective {
  return function* (batch, { ops, noise }) {
    const labels = batch.labels as Tensor;
    const logits = model.logits(batch.source, noise.dropout(settings.dropout));
    const losses = ops.binaryCrossEntropy(logits, labels.relu()).mul(labels.greaterThan(-1));
    const [meaning, fluency] = losses.split(2).map((loss) => ops.mean(loss));
    yield { parameters: model.trainable, total: meaning.add(fluency), terms: { meaning, fluency } };
  };
}

export const crossEncoder: Architecture<Settings, LossSettings, CrossEncoder> = {
  settings: crossEncoderSettings,
  lossSettings,
  build: (tree, settings, sizes) => new CrossEncoder(tree, settings, sizes),
  objective,
};
