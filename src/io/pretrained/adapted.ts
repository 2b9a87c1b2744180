import type { Notify } from "../../errors.js";
import type { ControlledT5Settings } from "../../models/t5/controlled.js";
import type { TokenizerDefinition } from "../../tokenizer/tokenizer.js";
import { PretrainedCheckpoint } from "./checkpoint.js";
import { type PretrainedWeights, t5Weights } from "./t5.js";

/** The frozen weights that a model with an adapter leaves out, or undefined for any other model. */
export async function baseWeights(
  settings: Record<string, unknown>,
  tokenizer: TokenizerDefinition,
  notify: Notify,
): Promise<PretrainedWeights | undefined> {
  const layout = settings as ControlledT5Settings;
  const base = layout.adapter?.base;
  return base
    ? t5Weights(new PretrainedCheckpoint(base, "T5", notify), tokenizer, layout)
    : undefined;
}
