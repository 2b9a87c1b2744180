import { Random } from "../../backend/random.js";
import type { BleuStatistics } from "./bleu.js";
import type { Protocol } from "./protocols.js";
import { type RowStatistics, type Scores, totalScores } from "./scores.js";

export const RESAMPLES = 1000;

/** The 95% interval of each score. */
export type Intervals = { [Name in keyof Scores]: [low: number, high: number] };

const BLEU_WIDTH = 10;

function packBleu({ matches, totals, outputLength, referenceLength }: BleuStatistics): number[] {
  return [...matches, ...totals, outputLength, referenceLength];
}

function unpackBleu(values: number[]): BleuStatistics {
  return {
    matches: values.slice(0, 4),
    totals: values.slice(4, 8),
    outputLength: values[8],
    referenceLength: values[9],
  };
}

/** The scores of resampled corpora. One seed draws the same rows for every system. */
export function bootstrap(rows: RowStatistics[], protocol: Protocol, seed: number): Scores[] {
  // The statistics are additive, so rows are packed into a table and a resample is one sum.
  const names = Object.keys(rows[0].means) as (keyof Scores)[];
  const width = 2 * BLEU_WIDTH + names.length;
  const table = new Float64Array(rows.length * width);
  for (const [row, { againstReferences, againstSource, means }] of rows.entries()) {
    table.set(
      [
        ...packBleu(againstReferences),
        ...packBleu(againstSource),
        ...names.map((name) => means[name] ?? NaN),
      ],
      row * width,
    );
  }
  const random = new Random(seed, "bootstrap");
  return Array.from({ length: RESAMPLES }, () => {
    const sums = new Float64Array(width);
    for (let draw = 0; draw < rows.length; draw++) {
      const start = random.below(rows.length) * width;
      for (let column = 0; column < width; column++) sums[column] += table[start + column];
    }
    const values = [...sums];
    const means = Object.fromEntries(
      names.map((name, index) => [name, values[2 * BLEU_WIDTH + index] / rows.length]),
    );
    return totalScores(
      [
        {
          againstReferences: unpackBleu(values),
          againstSource: unpackBleu(values.slice(BLEU_WIDTH)),
          means,
        },
      ],
      protocol,
    );
  });
}

/** Percentile intervals. They cover test-set variance, not training-seed variance. */
export function intervalsOf(samples: Scores[]): Intervals {
  const interval = (name: string): [number, number] => {
    const sorted = Float64Array.from(
      samples,
      (sample) => sample[name as keyof Scores] ?? NaN,
    ).sort();
    return [sorted[0.025 * RESAMPLES], sorted[0.975 * RESAMPLES - 1]];
  };
  return Object.fromEntries(
    Object.keys(samples[0]).map((name) => [name, interval(name)]),
  ) as Intervals;
}

export interface Resampled {
  scores: Scores;
  samples: Scores[];
}

/**
 * The paired bootstrap's two-sided p-value for each score that both systems have: how often a
 * resample's difference lies as far from the observed one as that lies from 0.
 */
export function pValues(system: Resampled, baseline: Resampled): Partial<Scores> {
  const pValue = (name: keyof Scores): number => {
    const gap = (own: Scores, other: Scores): number => Number(own[name]) - Number(other[name]);
    const observed = gap(system.scores, baseline.scores);
    const extreme = system.samples.filter(
      (sample, at) => Math.abs(gap(sample, baseline.samples[at]) - observed) >= Math.abs(observed),
    );
    return (extreme.length + 1) / (RESAMPLES + 1);
  };
  const names = Object.keys(system.scores).filter((name) => name in baseline.scores);
  return Object.fromEntries(names.map((name) => [name, pValue(name as keyof Scores)]));
}
