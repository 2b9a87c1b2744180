import { z } from "zod";
import type { Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { type Gaussian, GaussianHead, gaussianKl, sample } from "../../nn/gaussian.js";
import { type Conditioning, lstmDecoderSettings } from "../../nn/lstm-decoder.js";
import { paddingMask } from "../../nn/masks.js";
import { BiLstm, biLstm } from "../../nn/recurrent.js";
import { dropoutRate, klPenalty, klSettings, tokenLoss } from "../losses.js";
import type { Architecture, Objective, Sizes } from "../model.js";
import { ConditionedLstmDecoder } from "./conditioned-lstm-decoder.js";

export const vaeSvgSettings = z
  .strictObject({ ...lstmDecoderSettings, encoder: biLstm, latentWidth: z.int().positive() })
  .refine(
    ({ encoder, decoder }) => 2 * encoder.width === decoder.layers * decoder.width,
    "the decoder's layers together must be twice as wide as encoder.width",
  );
const lossSettings = z.strictObject({
  ...klSettings,
  reconstructionWeight: z.number().positive(),
  dropout: dropoutRate,
});
type Settings = z.infer<typeof vaeSvgSettings>;
type LossSettings = z.infer<typeof lossSettings>;

/** Gupta et al. (2018): the source's final state initialises the decoder and target encoder. */
export class VaeSvg extends ConditionedLstmDecoder<Tensor> {
  readonly noiseWidth: number;
  private readonly sourceEncoder: BiLstm;
  private readonly targetEncoder: BiLstm;
  private readonly posteriorHead: GaussianHead;

  constructor(tree: ParameterTree, settings: Settings, { vocabulary }: Sizes) {
    const { wordWidth, latentWidth, encoder } = settings;
    super(tree, settings, { vocabulary, conditionWidth: latentWidth });
    this.noiseWidth = latentWidth;
    this.sourceEncoder = new BiLstm(tree.child("sourceEncoder"), wordWidth, encoder);
    this.targetEncoder = new BiLstm(tree.child("targetEncoder"), wordWidth, encoder);
    this.posteriorHead = new GaussianHead(
      tree.child("posterior"),
      this.targetEncoder.width,
      latentWidth,
    );
  }

  read(source: Tensor): Tensor {
    return this.sourceEncoder.finalState(this.embed(source), paddingMask(source));
  }

  conditioningOf(ofSource: Tensor, latent: Tensor): Conditioning {
    return { start: ofSource, condition: latent };
  }

  posterior(ofSource: Tensor, target: Tensor): Gaussian {
    return this.posteriorHead.forward(
      this.targetEncoder.finalState(this.embed(target), paddingMask(target), ofSource),
    );
  }
}

function objective(model: VaeSvg, settings: LossSettings): Objective {
  const parameters = model.tree.tensors();
  return function* (batch, context) {
    const { ops, noise } = context;
    const { source, target, shortlist } = batch;
    const ofSource = model.read(source);
    const posterior = model.posterior(ofSource, target);
    const conditioning = model.conditioningOf(
      ofSource,
      sample(posterior, noise.normal(ops.shape(posterior.mean))),
    );
    const logits = model.decoder.teacherForced(
      target,
      conditioning,
      noise.dropout(settings.dropout),
      shortlist,
    );
    const reconstruction = tokenLoss(ops, logits, batch);
    const kl = ops.mean(gaussianKl(posterior));
    const total = reconstruction
      .mul(settings.reconstructionWeight)
      .add(klPenalty(kl, settings, context));
    yield { parameters, total, terms: { reconstruction, kl } };
  };
}

export const vaeSvg: Architecture<Settings, LossSettings, VaeSvg> = {
  settings: vaeSvgSettings,
  lossSettings,
  build: (tree, settings, sizes) => new VaeSvg(tree, settings, sizes),
  objective,
};
