// Weighs what the Judge and the generator think of a candidate, by logistic regression.
import type { Thresholds, Verdict } from "../scoring/judge.js";

/** A score in float32 may be exactly 0 or 1. */
const EDGE = 1e-6;

function logOdds(probability: number): number {
  return Math.log(Math.max(probability, EDGE) / Math.max(1 - probability, EDGE));
}

/** The terms of the regression, or their weights. */
export type Evidence = Record<"bias" | "meaning" | "fluency" | "logProb", number>;

/** Scores count from their thresholds, so that the scale of another Judge matters less. */
export function evidenceOf(
  { verdict, logProb }: { verdict: Verdict; logProb: number },
  thresholds: Thresholds,
): Evidence {
  const margin = (name: keyof Verdict): number =>
    logOdds(verdict[name] ?? thresholds[name]) - logOdds(thresholds[name]);
  return { bias: 1, meaning: margin("meaning"), fluency: margin("fluency"), logProb };
}

/** The probability that a candidate is good. */
export function logistic({ bias, meaning, fluency, logProb }: Evidence, weights: Evidence): number {
  const sum =
    weights.bias * bias +
    weights.meaning * meaning +
    weights.fluency * fluency +
    weights.logProb * logProb;
  return 1 / (1 + Math.exp(-sum));
}
