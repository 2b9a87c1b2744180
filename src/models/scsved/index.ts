import { z } from "zod";
import { dropoutRate } from "../losses.js";
import type { Architecture, Objective } from "../model.js";
import type { Backbone } from "./backbone.js";
import { Scsved, type ScsvedSettings, scsvedSettings } from "./model.js";
import { objectiveSettings, scsvedObjective } from "./objective.js";
import { Seq2SeqEncodedSource } from "./seq2seq-backbone.js";

const lossSettings = z.strictObject({
  ...objectiveSettings,
  scheduledSampling: z.number().min(0).max(1),
  /** Of the word vectors that the LSTMs read, and of the states from which a token is predicted. */
  dropout: dropoutRate.default(0),
});
type LossSettings = z.infer<typeof lossSettings>;

function objective({ seq2seq, form, discriminator }: Scsved, settings: LossSettings): Objective {
  const backbone: Backbone = {
    read(source, context) {
      const dropout = context.noise.dropout(settings.dropout);
      const memory = seq2seq.encode(source, dropout);
      return new Seq2SeqEncodedSource(
        seq2seq,
        memory,
        settings.scheduledSampling,
        context,
        dropout,
      );
    },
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
