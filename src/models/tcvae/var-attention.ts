import { z } from "zod";
import type { Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { Random } from "../../backend/random.js";
import { type Gaussian, gaussianKl, sample } from "../../nn/gaussian.js";
import { Linear, type Shortlist } from "../../nn/layers.js";
import { paddingBias, paddingMask } from "../../nn/masks.js";
import { maskedMean } from "../../nn/recurrent.js";
import { klPenalty, sentenceLoss } from "../losses.js";
import type { Architecture, Model, Objective, Sizes, StepInput } from "../model.js";
import { lossSettings as ofTcvae } from "./index.js";
import { type Cache, Tcvae, type TcvaeSettings, tcvaeSettings } from "./model.js";

const lossSettings = ofTcvae.extend({ contextKlWeight: z.number().nonnegative() });
type LossSettings = z.infer<typeof lossSettings>;

/** states [rows, length, width] and bias [rows, 1, length] are the source's. */
type Memory = { prior: Gaussian; states: Tensor; bias: Tensor };

/** T-CVAE plus variational attention (Bahuleyan et al., 2018): a sampled context of the source. */
class VarAttention implements Model<Memory, Cache> {
  readonly noiseWidth: number;
  readonly stepsInParallel = true;
  readonly tcvae: Tcvae;
  private readonly query: Linear;
  private readonly spreadHidden: Linear;
  private readonly logSpread: Linear;
  private readonly combineContext: Linear;
  /** [positions, width]: random signs that decorrelate one noise vector across tokens. */
  private readonly signs: Tensor;

  constructor(
    readonly tree: ParameterTree,
    private readonly settings: TcvaeSettings,
    sizes: Sizes,
  ) {
    const { width, wordWidth, latentWidth, tieEmbeddings } = settings;
    const layer = (name: string, outputs: number = width): Linear =>
      new Linear(tree.child(name), width, outputs);
    this.noiseWidth = latentWidth + width;
    this.tcvae = new Tcvae(tree, settings, sizes);
    this.query = layer("contextQuery");
    this.spreadHidden = layer("spreadHidden");
    this.logSpread = layer("logSpread");
    this.combineContext = layer("combineContext", tieEmbeddings ? wordWidth : width);
    const data = new Random("signs").normals(sizes.positions * width).map(Math.sign);
    this.signs = tree.constant({ data, shape: [sizes.positions, width] });
  }

  encode(source: Tensor): { memory: Memory; cache: Cache } {
    const { prior, states, cache } = this.tcvae.readSource(source);
    return { memory: { prior, states, bias: paddingBias(paddingMask(source)) }, cache };
  }

  step(input: StepInput<Memory, Cache>): { logits: Tensor; cache: Cache } {
    const { memory, noise, positions } = input;
    const { latentWidth } = this.settings;
    const { states, cache } = this.tcvae.advance(input);
    const atEachToken = this.tree.ops
      .embedding(this.signs, positions)
      .mul(noise.slice(1, latentWidth).unsqueeze(1));
    const context = sample(this.contextOf(states, memory), atEachToken);
    return {
      logits: this.logits(states, sample(memory.prior, noise.slice(1, 0, latentWidth)), context),
      cache,
    };
  }

  /** A Gaussian [rows, length, width] around what each target state attends to. */
  contextOf(targetStates: Tensor, { states, bias }: Omit<Memory, "prior">): Gaussian {
    const queries = this.query.forward(targetStates).div(Math.sqrt(this.settings.width));
    const mean = queries
      .matmul(states.permute([0, 2, 1]))
      .add(bias)
      .softmax()
      .matmul(states)
      .toFloat();
    return {
      mean,
      logVariance: this.logSpread.forward(this.spreadHidden.forward(mean).tanh()).toFloat().mul(2),
    };
  }

  logits(states: Tensor, latent: Tensor, context: Tensor, shortlist?: Shortlist): Tensor {
    return this.tcvae.logits(states, latent, shortlist, this.combineContext.forward(context));
  }
}

/** T-CVAE's bound, and the contexts' mean KL from N(the mean source state, I). */
function objective(model: VarAttention, settings: LossSettings): Objective {
  const parameters = model.tree.tensors();
  return function* (batch, context) {
    const { source, target, shortlist } = batch;
    const { ops, noise } = context;
    const drawn = (gaussian: Gaussian): Tensor =>
      sample(gaussian, noise.normal(ops.shape(gaussian.mean)));
    const read = model.tcvae.readPair(
      source,
      target,
      ops.shape(source)[1],
      noise.dropout(settings.dropout),
    );
    const { prior, posterior, sourceStates, targetStates } = read;
    const contexts = model.contextOf(targetStates, {
      states: sourceStates,
      bias: paddingBias(paddingMask(source)),
    });
    const logits = model.logits(targetStates, drawn(posterior), drawn(contexts), shortlist);
    const reconstruction = ops.mean(sentenceLoss(ops, logits, batch).sum);

    const kl = ops.mean(gaussianKl(posterior, prior));
    const centred = contexts.mean.sub(maskedMean(sourceStates, paddingMask(source)).unsqueeze(1));
    const atEachToken = gaussianKl({ ...contexts, mean: centred }).unsqueeze(2);
    const contextKl = ops.mean(maskedMean(atEachToken, paddingMask(target.slice(1, 1))));
    const ofContext = klPenalty(contextKl, { ...settings, klFloor: 0 }, context).mul(
      settings.contextKlWeight,
    );
    const total = reconstruction.add(klPenalty(kl, settings, context)).add(ofContext);
    yield { parameters, total, terms: { reconstruction, kl, contextKl } };
  };
}

export const tcvaeVarAttention: Architecture<TcvaeSettings, LossSettings, VarAttention> = {
  settings: tcvaeSettings,
  lossSettings,
  build: (tree, settings, sizes) => new VarAttention(tree, settings, sizes),
  objective,
};
