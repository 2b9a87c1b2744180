import { z } from "zod";
import type { Tensor } from "../../backend/ops.js";
import { InputError } from "../../errors.js";
import { dropoutRate } from "../losses.js";
import type { Architecture, Objective } from "../model.js";
import type { Backbone } from "../scsved/backbone.js";
import { objectiveSettings, scsvedObjective } from "../scsved/objective.js";
import { T5EncodedSource } from "./backbone.js";
import { ScsvedT5, type ScsvedT5Settings, scsvedT5Settings } from "./model.js";

const lossSettings = z.strictObject({ ...objectiveSettings, dropout: dropoutRate });
type LossSettings = z.infer<typeof lossSettings>;

function objective(model: ScsvedT5, settings: LossSettings): Objective {
  const { t5, heads, fromLatent } = model;
  const backbone: Backbone = {
    read(source, { ops, noise }) {
      const dropout = noise.dropout(settings.dropout);
      return new T5EncodedSource(model, t5.encode(source, dropout), dropout, ops);
    },
  };
  const generator = [
    ...t5.learning(),
    ...(fromLatent ? [fromLatent.weight] : []),
    ...(heads.form?.syntax.tree.tensors() ?? []),
  ];
  return scsvedObjective({ backbone, table: t5.words.table, generator, ...heads }, settings);
}

function judgeObjective({ judgeHead: judge }: ScsvedT5, settings: LossSettings): Objective {
  if (!judge) throw new InputError("This model has no judge to train: its model.judgeLayers is 0.");
  const parameters = judge.tree.tensors();
  return function* ({ source, target, ...batch }, { ops, noise }) {
    const labels = (batch.labels as Tensor).slice(1, 0, 1).squeeze(1).toInteger();
    const logits = judge.logits(source, target, noise.dropout(settings.dropout));
    const errors = ops.mean(ops.argmax(logits).sub(labels).abs().toFloat());
    yield {
      parameters,
      total: ops.mean(ops.crossEntropy(logits, labels)),
      terms: { judgeAccuracy: errors.neg().add(1) },
    };
  };
}

export const scsvedT5: Architecture<ScsvedT5Settings, LossSettings, ScsvedT5> = {
  settings: scsvedT5Settings,
  lossSettings,
  build: (tree, settings, sizes) => new ScsvedT5(tree, settings, sizes),
  objective,
  judgeObjective,
};
