import { z } from "zod";
import type { Architecture, Objective } from "../model.js";
import type { Backbone } from "./backbone.js";
import { Scsved, type ScsvedSettings, scsvedSettings } from "./model.js";
import { objectiveSettings, scsvedObjective } from "./objective.js";
import { Seq2SeqEncodedSource } from "./seq2seq-backbone.js";

const lossSettings = z.strictObject({
  ...objectiveSettings,
  scheduledSampling: z.number().min(0).max(1),
});
type LossSettings = z.infer<typeof lossSettings>;

function objective({ seq2seq, form, discriminator }: Scsved, settings: LossSettings): Objective {
  const backbone: Backbone = {
    read: (source, context) =>
      new Seq2SeqEncodedSource(
        seq2seq,
        seq2seq.encode(source),
        settings.scheduledSampling,
        context,
      ),
  };
  const { table } = seq2seq.words;
  const generator = [table, ...seq2seq.tree.tensors(), ...(form?.syntax.tree.tensors() ?? [])];
  return scsvedObjective({ backbone, table, generator, form, discriminator }, settings);
}

export const scsved: Architecture<ScsvedSettings, LossSettings, Scsved> = {
  settings: scsvedSettings,
  lossSettings,
  build: (tree, settings, sizes) => new Scsved(tree, settings, sizes),
  objective,
};
