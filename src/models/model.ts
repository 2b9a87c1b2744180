import type { z } from "zod";
import type { Noise, Tensor, TrainingOps } from "../backend/ops.js";
import type { ParameterTree } from "../backend/parameters.js";
import type { Random } from "../backend/random.js";
import type { Tree } from "../backend/tree.js";
import type { QueriesBySource } from "../nn/attention.js";
import type { Gaussian } from "../nn/gaussian.js";
import type { Shortlist } from "../nn/layers.js";
import type { ControlIds } from "./controls.js";

export type StepInput<Memory, Cache> = {
  memory: Memory;
  cache: Cache;
  /** Standard normal [rows, noiseWidth], the same at every step of a sentence. */
  noise: Tensor;
  /** [rows, length]: the next tokens to read, the start marker first. */
  tokens: Tensor;
  /** [rows, length]: the position of each token in its sentence. */
  positions: Tensor;
  /** Each is [rows, 1]. Given only if the model has `styles`. */
  controls?: ControlIds<Tensor>;
  /** Given only if the model sets `sharesMemory`. */
  queriesBySource?: QueriesBySource;
};

/** A model's generation graphs. Every memory or cache tensor has rows as its first axis. */
export interface Model<Memory extends Tree = Tree, Cache extends Tree = Tree> {
  /** 0 for a model without a latent. */
  readonly noiseWidth: number;
  /**
   * True for a Transformer: a step takes several tokens, and the returned cache is appended to
   * the given one, which may end in all-zero positions that the model must mask.
   * False for a recurrent decoder: a step takes one token, and the cache is replaced.
   */
  readonly stepsInParallel: boolean;
  /** Whether `step` gets one memory per source, with `queriesBySource`, not one per row. */
  readonly sharesMemory?: boolean;
  /** Set, even if empty, by a model that has learned controls. */
  readonly styles?: readonly string[];
  /** Reads source [rows, length]. The memory stays fixed while decoding. */
  encode(source: Tensor): { memory: Memory; cache: Cache };
  /** logits [rows, length, vocabulary] score what follows each token. */
  step(input: StepInput<Memory, Cache>): { logits: Tensor; cache: Cache };
  /** For a latent of form alone: the noise that gives each source its exemplar's latent. */
  noiseLike?: (source: Tensor, exemplar: Tensor) => Gaussian;
  /** The probability [rows] that two sentences mean the same. */
  judge?: (first: Tensor, second: Tensor) => Tensor;
}

/** For each decoder input of a packed row: its position in its own target, and that target's controls. */
export type Packing<Values> = ControlIds<Values> & { positions: Values };

/** Token ids [rows, length], between start and end markers, padded on the right. */
export interface Batch {
  source: Tensor;
  target: Tensor;
  /** For a judge, [rows, 2]: meaning and fluency labels, each 1, 0, or −1 if unknown. */
  labels?: Tensor;
  /** [rows, length], between markers: each target's `Architecture.annotation` ids. */
  annotation?: Tensor;
  /** Each is [rows, the target's length − 1]. Given only for `Architecture.packsTargets`. */
  packing?: Packing<Tensor>;
  /** For sampled softmax: the tokens to score, and the target as indices into them. */
  shortlist?: Shortlist & { target: Tensor };
}

export interface TrainingContext {
  ops: TrainingOps;
  noise: Noise;
  /** For choices made in JavaScript. */
  random: Random;
  /** Turns this rank's mean into the whole batch's. Only losses non-linear in it need this. */
  globalMean(mean: Tensor): Tensor;
  /** Updates made so far. */
  step: number;
  /** Updates made so far in this phase. */
  phaseStep: number;
  /** The length of the main phase, for schedules that scale with the run. */
  plannedSteps: number;
  /** The length of this phase. */
  phaseLength: number;
  /** Whether this is the second phase, which starts from the best model of the first. */
  refining: boolean;
}

/** One step of descent: `total` is minimised over `parameters`, and `terms` go to the log. */
export interface Update {
  parameters: Tensor[];
  total: Tensor;
  terms: Record<string, Tensor>;
  /** What the learning rate is multiplied by. */
  rateFactor?: number;
}

/** Yields the updates of one batch. Each is applied before the next is computed. */
export type Objective = (batch: Batch, context: TrainingContext) => Iterable<Update>;

export interface Sizes {
  vocabulary: number;
  /** The most tokens in a sentence, markers and padding included. */
  positions: number;
}

export interface Architecture<Settings = unknown, LossSettings = unknown, Built = unknown> {
  settings: z.ZodType<Settings>;
  lossSettings: z.ZodType<LossSettings>;
  /** Extra targets for the loss: the sentence's tree labels, or its content-word tokens. */
  annotation?: "syntax" | "content";
  /** Whether a training row holds several targets of one source, with their controls. */
  packsTargets?: boolean;
  build(tree: ParameterTree, settings: Settings, sizes: Sizes): Built;
  objective(model: Built, settings: LossSettings): Objective;
  /** For a judge trained in a separate run on labelled pairs. Others train in the second phase. */
  judgeObjective?(model: Built, settings: LossSettings): Objective;
}
