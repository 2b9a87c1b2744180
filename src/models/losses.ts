import { z } from "zod";
import { presence } from "../nn/masks.js";
import type { Tensor, TrainingOps } from "../tensor/ops.js";
import type { Batch, TrainingContext } from "./model.js";

/** The loss of each sentence [rows], given logits for every token of the target but its start marker. */
export function sentenceLoss(
  ops: TrainingOps,
  logits: Tensor,
  { target, shortlist }: Pick<Batch, "target" | "shortlist">,
): { sum: Tensor; tokens: Tensor } {
  const expected = (shortlist?.target ?? target).slice(1, 1);
  const scored = presence(expected);
  return { sum: ops.crossEntropy(logits, expected).mul(scored).sum(1), tokens: scored.sum(1) };
}

/** A point in training: a count of steps, or a share of the run such as "25%". */
export const moment = z.union([z.int().nonnegative(), z.string().regex(/^\d+(\.\d+)?%$/)], {
  error: 'expected a count of steps, or a share of the run such as "25%"',
});
export type Moment = z.infer<typeof moment>;

export function stepOf(point: Moment, plannedSteps: number): number {
  return typeof point === "number" ? point : (Number.parseFloat(point) / 100) * plannedSteps;
}

/** The settings of a KL term whose weight rises in a straight line. */
export const klSettings = {
  klWeight: z.number().nonnegative(),
  klFrom: moment,
  klFullAt: moment,
  /** Nats that cost nothing, so that the decoder has no reason to ignore the latent. */
  klFloor: z.number().nonnegative(),
};
export type KlSettings = z.infer<z.ZodObject<typeof klSettings>>;

/** weight(step) · max(KL, floor), for the batch's mean KL. */
export function klPenalty(kl: Tensor, settings: KlSettings, context: TrainingContext): Tensor {
  const { ops, overBatch, step, plannedSteps } = context;
  const from = stepOf(settings.klFrom, plannedSteps);
  const fullAt = stepOf(settings.klFullAt, plannedSteps);
  const ramp = step >= fullAt ? 1 : step <= from ? 0 : (step - from) / (fullAt - from);
  return ops.atLeast(overBatch(kl), settings.klFloor).mul(settings.klWeight * ramp);
}
