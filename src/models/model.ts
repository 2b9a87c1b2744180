import type { z } from "zod";
import type { Noise, Tensor, TrainingOps } from "../backend/ops.js";
import type { ParameterTree } from "../backend/parameters.js";
import type { Random } from "../backend/random.js";
import type { Tree } from "../backend/tree.js";
import type { QueriesBySource } from "../nn/attention.js";
import type { Shortlist } from "../nn/layers.js";

export type StepInput<Memory, Cache> = {
  memory: Memory;
  cache: Cache;
  /** Standard normal [rows, noiseWidth], the same at every step of a sentence. */
  noise: Tensor;
  /** [rows, length]: the next tokens to read, the start marker first. */
  tokens: Tensor;
  /** [rows, length]: the place of each in its sentence. */
  positions: Tensor;
  /** For a model that shares its memory. */
  queriesBySource?: QueriesBySource;
};

/** The graphs by which a model generates. Every tensor in a memory or cache has rows as its first axis. */
export interface Model<Memory extends Tree = Tree, Cache extends Tree = Tree> {
  /** 0 for a model without a latent. */
  readonly noiseWidth: number;
  /**
   * A Transformer takes several tokens at a step, and the cache that it returns is added to the one that it was given.
   * That one may end in empty places, all zeros, which it must ignore.
   * A recurrent decoder takes one token, and the cache that it returns replaces the other.
   */
  readonly stepsInParallel: boolean;
  /** Whether `step` is given the memory of each source once, with `queriesBySource`, in place of a copy for each row. */
  readonly sharesMemory?: boolean;
  /** Reads source [rows, length]. The memory stays fixed while decoding. */
  encode(source: Tensor): { memory: Memory; cache: Cache };
  /** logits [rows, length, vocabulary] score what follows each token. */
  step(input: StepInput<Memory, Cache>): { logits: Tensor; cache: Cache };
  /** The probability [rows] that two sentences mean the same. */
  judge?: (first: Tensor, second: Tensor) => Tensor;
}

/** Token ids [rows, length], between start and end markers, padded on the right. */
export interface Batch {
  source: Tensor;
  target: Tensor;
  /** For a judge, [rows, 2]: the labels of meaning and of fluency, each 1 or 0, or −1 if unknown. */
  labels?: Tensor;
  /** [rows, length], between markers: what the architecture's `annotation` asks to know of each target. */
  annotation?: Tensor;
  /** The tokens to score in place of the whole vocabulary, and the target as places among them. */
  shortlist?: Shortlist & { target: Tensor };
}

export interface TrainingContext {
  ops: TrainingOps;
  noise: Noise;
  /** For choices made in JavaScript. */
  random: Random;
  /** Given a mean over this process's rows, the mean over the whole batch. Only a loss that is not linear in it needs this. */
  globalMean(mean: Tensor): Tensor;
  /** Updates made so far. */
  step: number;
  /** Those of them in this phase. */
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
  /** What its loss needs beside a target's tokens: the labels of its tree, or the tokens of its content words. */
  annotation?: "syntax" | "content";
  build(tree: ParameterTree, settings: Settings, sizes: Sizes): Built;
  objective(model: Built, settings: LossSettings): Objective;
  /** For a judge that a run of its own fits on labelled pairs. Any other is trained in the second phase. */
  judgeObjective?(model: Built, settings: LossSettings): Objective;
}
