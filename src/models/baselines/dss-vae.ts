import { z } from "zod";
import type { Tensor, TrainingOps } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { type Gaussian, GaussianHead, gaussianKl, sample } from "../../nn/gaussian.js";
import { Embedding, Linear } from "../../nn/layers.js";
import {
  type Conditioning,
  LstmDecoder,
  type LstmDecoderSettings,
  lstmDecoderSettings,
} from "../../nn/lstm-decoder.js";
import { paddingMask } from "../../nn/masks.js";
import { BiLstm, biLstm } from "../../nn/recurrent.js";
import { SYNTAX_LABELS } from "../../tokenizer/syntax.js";
import { dropoutRate, klPenalty, klSettings, sentenceLoss, wordMask } from "../losses.js";
import type { Architecture, Batch, Objective, Sizes, Update } from "../model.js";
import { ConditionedLstmDecoder, wordDropout } from "./conditioned-lstm-decoder.js";

const size = z.int().positive();
const weight = z.number().nonnegative();

const settings = z.strictObject({
  ...lstmDecoderSettings,
  encoder: biLstm,
  /** The width of each of the two latents. */
  latentWidth: size,
  /** The width of the auxiliary decoders, which only training uses. */
  probeWidth: size,
});
const lossSettings = z.strictObject({
  ...klSettings,
  /** The weight of the syntactic latent's KL. The semantic latent's is 1. */
  syntaxKlWeight: weight,
  wordDropout: dropoutRate,
  bagWeight: weight,
  treeWeight: weight,
  /** Weights of the adversaries: bag or tree from the wrong latent; sentence from one latent. */
  crossWeight: weight,
  sentenceWeight: weight,
});
type Settings = z.infer<typeof settings>;
type LossSettings = z.infer<typeof lossSettings>;

/** A head on one latent: its mean loss for a sentence. */
type Probe = (latent: Tensor, batch: Batch, ops: TrainingOps) => Tensor;

function bagProbe(tree: ParameterTree, { latentWidth }: Settings, vocabulary: number): Probe {
  const head = new Linear(tree, latentWidth, vocabulary);
  return (latent, { target }, ops) =>
    ops
      .mean(
        ops
          .gather(head.forward(latent).toFloat().logSoftmax(), target)
          .mul(wordMask(target))
          .sum(1),
      )
      .neg();
}

function sequenceProbe(
  tree: ParameterTree,
  { latentWidth, probeWidth, wordScale }: Settings,
  vocabulary: number,
  wanted: (batch: Batch) => Pick<Batch, "target" | "shortlist">,
): Probe {
  const decoder = { layers: 1, width: probeWidth };
  const shape: LstmDecoderSettings = {
    wordWidth: probeWidth,
    wordScale,
    decoder,
    tiedReadout: true,
  };
  const words = new Embedding(tree.child("words"), vocabulary, probeWidth);
  const writer = new LstmDecoder(tree.child("decoder"), words, shape, { vocabulary });
  const toStart = new Linear(tree.child("toStart"), latentWidth, probeWidth);
  return (latent, batch, ops) => {
    const sequence = wanted(batch);
    const conditioning = { start: toStart.forward(latent) };
    const logits = writer.teacherForced(
      sequence.target,
      conditioning,
      undefined,
      sequence.shortlist,
    );
    return ops.mean(sentenceLoss(ops, logits, sequence).sum);
  };
}

type Posteriors = { semantic: Gaussian; syntactic: Gaussian };

/** Bao et al. (2019): a VAE with semantic and syntactic latents. Generation samples syntax. */
class DssVae extends ConditionedLstmDecoder<Posteriors> {
  readonly noiseWidth: number;
  readonly tasks: Record<"bag" | "tree", Probe>;
  readonly adversaries: Record<"bag" | "tree" | "fromSemantic" | "fromSyntactic", Probe>;
  private readonly encoders: { lstm: BiLstm; head: GaussianHead }[];
  private readonly toStart: Linear;

  constructor(tree: ParameterTree, settings: Settings, { vocabulary }: Sizes) {
    super(tree, settings, { vocabulary });
    const { wordWidth, latentWidth } = settings;
    this.noiseWidth = latentWidth;
    this.encoders = ["semantic", "syntactic"].map((name) => {
      const lstm = new BiLstm(tree.child(name), wordWidth, settings.encoder);
      return { lstm, head: new GaussianHead(tree.child(name), lstm.width, latentWidth) };
    });
    this.toStart = new Linear(tree.child("toStart"), 2 * latentWidth, this.decoder.stateWidth);

    const treeOf = ({ annotation }: Batch): { target: Tensor } => ({
      target: annotation as Tensor,
    });
    const probesIn = (module: ParameterTree): Record<"bag" | "tree", Probe> => ({
      bag: bagProbe(module.child("bag"), settings, vocabulary),
      tree: sequenceProbe(module.child("tree"), settings, SYNTAX_LABELS.length, treeOf),
    });
    const against = tree.child("adversary");
    const sentence = (name: string): Probe =>
      sequenceProbe(against.child(name), settings, vocabulary, (all) => all);
    this.tasks = probesIn(tree.child("task"));
    this.adversaries = {
      ...probesIn(against),
      fromSemantic: sentence("fromSemantic"),
      fromSyntactic: sentence("fromSyntactic"),
    };
  }

  read(sentence: Tensor): Posteriors {
    const [embedded, mask] = [this.embed(sentence), paddingMask(sentence)];
    const [semantic, syntactic] = this.encoders.map(({ lstm, head }) =>
      head.forward(lstm.finalState(embedded, mask)),
    );
    return { semantic, syntactic };
  }

  conditioningOf({ semantic, syntactic }: Posteriors, noise: Tensor): Conditioning {
    return this.conditionOn(semantic.mean, sample(syntactic, noise));
  }

  /** Noise is scaled by the source's own posterior, so the exemplar's is given relative to that. */
  readonly noiseLike = (source: Tensor, exemplar: Tensor): Gaussian => {
    const [own, wanted] = [source, exemplar].map((sentence) => this.read(sentence).syntactic);
    return {
      mean: wanted.mean.sub(own.mean).div(own.logVariance.mul(0.5).exp()),
      logVariance: wanted.logVariance.sub(own.logVariance),
    };
  };

  conditionOn(meaning: Tensor, form: Tensor): Conditioning {
    return { start: this.toStart.forward(this.tree.ops.concat([meaning, form], 1)) };
  }
}

function objective(model: DssVae, settings: LossSettings): Objective {
  const { tasks, adversaries } = model;
  const { syntaxKlWeight, bagWeight, treeWeight, crossWeight, sentenceWeight } = settings;
  const ofAdversaries = model.tree.child("adversary").tensors();
  const parameters = model.tree.tensors().filter((tensor) => !ofAdversaries.includes(tensor));
  return function* (batch, context): Generator<Update> {
    const { ops, noise } = context;
    const { target, shortlist } = batch;
    const { semantic, syntactic } = model.read(target);
    const [meaning, form] = [semantic, syntactic].map((one) =>
      sample(one, noise.normal(ops.shape(one.mean))),
    );
    const adversarial = (meaning: Tensor, form: Tensor): Tensor => {
      const crossed = adversaries.tree(meaning, batch, ops).add(adversaries.bag(form, batch, ops));
      const alone = adversaries
        .fromSemantic(meaning, batch, ops)
        .add(adversaries.fromSyntactic(form, batch, ops));
      return crossed.mul(crossWeight).add(alone.mul(sentenceWeight));
    };
    const adversary = adversarial(ops.detach(meaning), ops.detach(form));
    yield { parameters: ofAdversaries, total: adversary, terms: { adversary } };

    const dropout = wordDropout(noise, settings.wordDropout);
    const logits = model.decoder.teacherForced(
      target,
      model.conditionOn(meaning, form),
      dropout,
      shortlist,
    );
    const reconstruction = ops.mean(sentenceLoss(ops, logits, batch).sum);
    const kl = ops
      .mean(gaussianKl(semantic).add(gaussianKl(syntactic).mul(syntaxKlWeight)))
      .div(1 + syntaxKlWeight);
    const [bag, tree] = [tasks.bag(meaning, batch, ops), tasks.tree(form, batch, ops)];
    const bound = reconstruction.add(klPenalty(kl, settings, context));
    const total = bound
      .add(bag.mul(bagWeight))
      .add(tree.mul(treeWeight))
      .sub(adversarial(meaning, form));
    yield { parameters, total, terms: { reconstruction, kl, bag, tree } };
  };
}

export const dssVae: Architecture<Settings, LossSettings, DssVae> = {
  settings,
  lossSettings,
  annotation: "syntax",
  build: (tree, settings, sizes) => new DssVae(tree, settings, sizes),
  objective,
};
