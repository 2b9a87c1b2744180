import { z } from "zod";
import type { Tensor, TrainingOps } from "../../backend/ops.js";
import type { TrainingContext } from "../model.js";

export const relaxationSettings = {
  temperature: z.number().positive(),
  /** One-hot in the forward pass and soft in the backward pass. False is soft in both. */
  straightThrough: z.boolean(),
};
export type RelaxationSettings = z.infer<z.ZodObject<typeof relaxationSettings>>;

/** Sampled tokens through which a gradient can pass. */
export interface RelaxedTokens {
  ids: Tensor;
  /** Their rows of table [vocabulary, width]. */
  embed(table: Tensor): Tensor;
}

/** Gumbel-softmax: p = softmax((logits + Gumbel noise) ÷ τ), embedded as pᵀE. */
export function relax(
  logits: Tensor,
  { temperature, straightThrough }: RelaxationSettings,
  { ops, noise }: Pick<TrainingContext, "ops" | "noise">,
): RelaxedTokens {
  const perturbed = logits.add(noise.gumbel(ops.shape(logits))).div(temperature);
  const probabilities = perturbed.softmax();
  const ids = ops.argmax(perturbed);
  const embed = (table: Tensor): Tensor =>
    straightThrough
      ? ops.embedding(table, ids).add(gradientOnly(ops, probabilities.matmul(ops.detach(table))))
      : probabilities.matmul(table);
  return { ids, embed };
}

/** Zeros that carry the gradient of `tensor`. */
function gradientOnly(ops: TrainingOps, tensor: Tensor): Tensor {
  return tensor.sub(ops.detach(tensor));
}
