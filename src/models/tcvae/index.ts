import { z } from "zod";
import { gaussianKl, sample } from "../../nn/gaussian.js";
import { dropoutRate, klPenalty, klSettings, sentenceLoss } from "../losses.js";
import type { Architecture, Objective } from "../model.js";
import { Tcvae, type TcvaeSettings, tcvaeSettings } from "./model.js";

export const lossSettings = z.strictObject({ dropout: dropoutRate, ...klSettings });
type LossSettings = z.infer<typeof lossSettings>;

/** The evidence lower bound of a sentence, with a learned prior. */
function objective(model: Tcvae, settings: LossSettings): Objective {
  const parameters = model.tree.tensors();
  return function* (batch, context) {
    const { source, target, shortlist } = batch;
    const { ops, noise } = context;
    const [rows, sourceLength] = ops.shape(source);
    const dropout = noise.dropout(settings.dropout);
    const { prior, posterior, targetStates } = model.readPair(
      source,
      target,
      sourceLength,
      dropout,
    );
    const latent = sample(posterior, noise.normal([rows, model.noiseWidth]));
    const reconstruction = ops.mean(
      sentenceLoss(ops, model.logits(targetStates, latent, shortlist), batch).sum,
    );
    const kl = ops.mean(gaussianKl(posterior, prior));
    yield {
      parameters,
      total: reconstruction.add(klPenalty(kl, settings, context)),
      terms: { reconstruction, kl },
    };
  };
}

export const tcvae: Architecture<TcvaeSettings, LossSettings, Tcvae> = {
  settings: tcvaeSettings,
  lossSettings,
  build: (tree, settings, sizes) => new Tcvae(tree, settings, sizes),
  objective,
};
