import { stepOf } from "../models/losses.js";
import type { PhaseSettings } from "./recipe.js";

export function plannedSteps({ epochs, steps }: PhaseSettings, batchesPerEpoch: number): number {
  return Math.min((epochs ?? Infinity) * batchesPerEpoch, steps ?? Infinity);
}

/** The rate at a phase's 0-based `step`: linear warm-up, then constant or linear decay to 0. */
export function learningRate(phase: PhaseSettings, step: number, planned: number): number {
  const warmup = stepOf(phase.warmup, planned);
  if (step + 1 < warmup) return (phase.learningRate * (step + 1)) / warmup;
  if (phase.decay === "none") return phase.learningRate;
  return phase.learningRate * Math.min(1, (planned - step) / Math.max(1, planned - warmup));
}
