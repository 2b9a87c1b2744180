import { rounded } from "../numbers.js";
import type { Terms } from "./trainer.js";

/** The means of the loss terms since the entry before. */
export interface StepEntry {
  kind: "step";
  step: number;
  epoch: number;
  seconds: number;
  learningRate: number;
  residentMegabytes: number;
  terms: Terms;
}

export interface ValidationEntry {
  kind: "validation";
  step: number;
  epoch: number;
  refining: boolean;
  /** Whether this model was the best so far, and so was kept. */
  best: boolean;
  terms: Terms;
  scores: Record<string, number>;
  /** The same few latents, each applied to several sources. */
  samples: { source: string; outputs: string[] }[];
}

/** A line of `log.jsonl`. */
export type LogEntry = StepEntry | ValidationEntry;

/** The mean of each term over the batches that have it, each batch counting by its weight. */
export function meanTerms(batches: Terms[], weights: number[] = batches.map(() => 1)): Terms {
  const sums = new Map<string, { total: number; weight: number }>();
  for (const [index, terms] of batches.entries()) {
    for (const [name, value] of Object.entries(terms)) {
      const { total, weight } = sums.get(name) ?? { total: 0, weight: 0 };
      sums.set(name, { total: total + value * weights[index], weight: weight + weights[index] });
    }
  }
  return Object.fromEntries(
    [...sums].map(([name, { total, weight }]) => [name, rounded(total / weight, 6)]),
  );
}
