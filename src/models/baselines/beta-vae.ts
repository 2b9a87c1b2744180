import { z } from "zod";
import type { Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { type Gaussian, GaussianHead, gaussianKl, sample } from "../../nn/gaussian.js";
import { Linear } from "../../nn/layers.js";
import { type Conditioning, lstmDecoderSettings } from "../../nn/lstm-decoder.js";
import { paddingMask } from "../../nn/masks.js";
import { BiLstm, biLstm, maskedMean } from "../../nn/recurrent.js";
import { dropoutRate, klPenalty, klSettings, tokenLoss } from "../losses.js";
import type { Architecture, Objective, Sizes } from "../model.js";
import { ConditionedLstmDecoder, wordDropout } from "./conditioned-lstm-decoder.js";

const settings = z.strictObject({
  ...lstmDecoderSettings,
  encoder: biLstm,
  latentWidth: z.int().positive(),
});
const lossSettings = z.strictObject({ ...klSettings, wordDropout: dropoutRate });
type Settings = z.infer<typeof settings>;
type LossSettings = z.infer<typeof lossSettings>;

/** Higgins et al. (2017): a sentence autoencoder that paraphrases by sampling its posterior. */
class BetaVae extends ConditionedLstmDecoder<Gaussian> {
  readonly noiseWidth: number;
  private readonly encoder: BiLstm;
  private readonly posterior: GaussianHead;
  private readonly toStart: Linear;

  constructor(tree: ParameterTree, settings: Settings, { vocabulary }: Sizes) {
    const { wordWidth, latentWidth } = settings;
    super(tree, settings, { vocabulary, conditionWidth: latentWidth });
    this.noiseWidth = latentWidth;
    this.encoder = new BiLstm(tree.child("encoder"), wordWidth, settings.encoder);
    this.posterior = new GaussianHead(tree.child("posterior"), this.encoder.width, latentWidth);
    this.toStart = new Linear(tree.child("toStart"), latentWidth, this.decoder.stateWidth);
  }

  read(sentence: Tensor): Gaussian {
    const mask = paddingMask(sentence);
    return this.posterior.forward(
      maskedMean(this.encoder.forward(this.embed(sentence), mask), mask),
    );
  }

  conditioningOf(posterior: Gaussian, noise: Tensor): Conditioning {
    const latent = sample(posterior, noise);
    return { start: this.toStart.forward(latent), condition: latent };
  }
}

/** Reconstructs each target. β is the KL weight, applied to the mean over latent dimensions. */
function objective(model: BetaVae, settings: LossSettings): Objective {
  const parameters = model.tree.tensors();
  return function* (batch, context) {
    const { ops, noise } = context;
    const { target, shortlist } = batch;
    const posterior = model.read(target);
    const conditioning = model.conditioningOf(posterior, noise.normal(ops.shape(posterior.mean)));
    const logits = model.decoder.teacherForced(
      target,
      conditioning,
      wordDropout(noise, settings.wordDropout),
      shortlist,
    );
    const reconstruction = tokenLoss(ops, logits, batch);
    const kl = ops.mean(gaussianKl(posterior));
    const total = reconstruction.add(klPenalty(kl, settings, context).div(model.noiseWidth));
    yield { parameters, total, terms: { reconstruction, kl } };
  };
}

export const betaVae: Architecture<Settings, LossSettings, BetaVae> = {
  settings,
  lossSettings,
  build: (tree, settings, sizes) => new BetaVae(tree, settings, sizes),
  objective,
};
