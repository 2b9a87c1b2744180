import { clippedMatches, countNgrams } from "./ngrams.js";

export const ORDERS = [1, 2, 3, 4] as const;

/** The counts behind BLEU. Those of sentences add up to those of their corpus. */
export interface BleuStatistics {
  /** For each order of n-gram. */
  matches: number[];
  totals: number[];
  outputLength: number;
  referenceLength: number;
}

/** How a scorer counts and smooths. */
export interface BleuVariant {
  /** What a sentence too short for an order adds to that order's total. */
  leastTotal: number;
  /** The smoothed match count for the `nth` order that has no matches. */
  unmatched(nth: number): number;
}

export const NLTK: BleuVariant = { leastTotal: 1, unmatched: () => 0 };
export const NLTK_SMOOTHED: BleuVariant = { leastTotal: 1, unmatched: () => 0.1 };
export const SACREBLEU: BleuVariant = { leastTotal: 0, unmatched: (nth) => 2 ** -nth };

export function bleuStatistics(
  output: string[],
  references: string[][],
  variant: BleuVariant,
): BleuStatistics {
  const gap = (length: number): number => Math.abs(length - output.length);
  const [closest] = references.map(({ length }) => length).sort((a, b) => gap(a) - gap(b) || a - b);
  return {
    matches: ORDERS.map((order) =>
      clippedMatches(
        countNgrams(output, order),
        references.map((reference) => countNgrams(reference, order)),
      ),
    ),
    totals: ORDERS.map((order) => Math.max(variant.leastTotal, output.length - order + 1)),
    outputLength: output.length,
    referenceLength: closest,
  };
}

export function sumStatistics(sentences: Iterable<BleuStatistics>): BleuStatistics {
  const sum = { matches: [0, 0, 0, 0], totals: [0, 0, 0, 0], outputLength: 0, referenceLength: 0 };
  for (const { matches, totals, outputLength, referenceLength } of sentences) {
    for (let index = 0; index < ORDERS.length; index++) {
      sum.matches[index] += matches[index];
      sum.totals[index] += totals[index];
    }
    sum.outputLength += outputLength;
    sum.referenceLength += referenceLength;
  }
  return sum;
}

/** BLEU up to `order`, from 0 to 100. */
export function bleu(statistics: BleuStatistics, order: number, variant: BleuVariant): number {
  const { matches, totals, outputLength, referenceLength } = statistics;
  if (matches[0] === 0 || totals[order - 1] === 0) return 0;
  let logPrecision = 0;
  let unmatched = 0;
  for (let index = 0; index < order; index++) {
    logPrecision +=
      Math.log((matches[index] || variant.unmatched(++unmatched)) / totals[index]) / order;
  }
  return 100 * Math.min(1, Math.exp(1 - referenceLength / outputLength)) * Math.exp(logPrecision);
}

export const IBLEU_ALPHA = 0.8;

/** Sun and Zhou (2012): likeness to the references, less likeness to the source. */
export function ibleu(bleu4: number, bleuOri: number): number {
  return IBLEU_ALPHA * bleu4 - (1 - IBLEU_ALPHA) * bleuOri;
}
