import { z } from "zod";
import type { Tensor, TrainingOps } from "../backend/ops.js";
import { paddingMask } from "../nn/masks.js";
import { MARKERS } from "../tokenizer/tokens.js";
import type { Batch, TrainingContext } from "./model.js";

/** Summed loss and token count, each [rows]. `logits` cover the target after its start marker. */
export function sentenceLoss(
  ops: TrainingOps,
  logits: Tensor,
  { target, shortlist }: Pick<Batch, "target" | "shortlist">,
): { sum: Tensor; tokens: Tensor } {
  const expected = (shortlist?.target ?? target).slice(1, 1);
  const scored = paddingMask(expected);
  return { sum: ops.crossEntropy(logits, expected).mul(scored).sum(1), tokens: scored.sum(1) };
}

/** The mean cross-entropy of a batch's tokens. */
export function tokenLoss(
  ops: TrainingOps,
  logits: Tensor,
  batch: Pick<Batch, "target" | "shortlist">,
): Tensor {
  const { sum, tokens } = sentenceLoss(ops, logits, batch);
  return ops.mean(sum).div(ops.mean(tokens));
}

/** 1 at ordinary tokens and 0 at markers. */
export function wordMask(sentence: Tensor): Tensor {
  return sentence.greaterThan(MARKERS.length - 1);
}

export const dropoutRate = z.number().min(0).lt(1);

/** A point in training: a count of steps, or a share of the run such as "25%". */
export const moment = z.union([z.int().nonnegative(), z.string().regex(/^\d+(\.\d+)?%$/)], {
  error: 'expected a count of steps, or a share of the run such as "25%"',
});
export type Moment = z.infer<typeof moment>;

export function stepOf(point: Moment, plannedSteps: number): number {
  return typeof point === "number" ? point : (Number.parseFloat(point) / 100) * plannedSteps;
}

/** The settings of a KL term whose weight rises between two moments. */
export const klSettings = {
  klWeight: z.number().nonnegative(),
  klFrom: moment,
  klFullAt: moment,
  /** The sigmoid is at 2% at `klFrom` and 98% at `klFullAt`. */
  klCurve: z.enum(["line", "sigmoid"]).default("line"),
  /** Free bits, in nats: KL below this is not penalised, which prevents posterior collapse. */
  klFloor: z.number().nonnegative(),
};
export type KlSettings = z.infer<z.ZodObject<typeof klSettings>>;

/** From 0 to 1, as `step` goes from one moment to another. */
export function ramp(step: number, from: Moment, fullAt: Moment, plannedSteps: number): number {
  const [start, end] = [stepOf(from, plannedSteps), stepOf(fullAt, plannedSteps)];
  return step >= end ? 1 : step <= start ? 0 : (step - start) / (end - start);
}

function klShare(
  { klFrom, klFullAt, klCurve }: KlSettings,
  { step, plannedSteps }: TrainingContext,
): number {
  const [start, end] = [stepOf(klFrom, plannedSteps), stepOf(klFullAt, plannedSteps)];
  if (klCurve !== "sigmoid" || end <= start) return ramp(step, klFrom, klFullAt, plannedSteps);
  return 1 / (1 + Math.exp(4 - (8 * (step - start)) / (end - start)));
}

/** weight(step) · max(KL, floor), for the batch's mean KL. */
export function klPenalty(kl: Tensor, settings: KlSettings, context: TrainingContext): Tensor {
  const { ops, globalMean } = context;
  return ops
    .clamp(globalMean(kl), settings.klFloor)
    .mul(settings.klWeight * klShare(settings, context));
}
