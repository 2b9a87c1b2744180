// Minimum Bayes risk: a model's own samples stand in for the reference that it cannot see.

import { lowerCaseTokens } from "../text/words.js";
import { ORDERS } from "./metrics/bleu.js";
import { countNgrams } from "./metrics/ngrams.js";

// Corpus BLEU is nearly linear in one sentence's matches, and a longer n-gram, being rarer, counts for more.
const ORDER_WEIGHTS = [0.12, 0.18, 0.28, 0.42];
/** Against several references an n-gram has several chances to match, so copying costs less beside it, and length more. */
const COSTS = { oneReference: { copy: 0.25, token: 0.03 }, several: { copy: 0.075, token: 0.1 } };

interface Reading {
  length: number;
  /** The weight of each n-gram. Its repeats are numbered, since BLEU matches each only as often as it occurs. */
  ngrams: Map<string, number>;
}

function read(text: string): Reading {
  const tokens = lowerCaseTokens(text);
  const ngrams = new Map<string, number>();
  for (const order of ORDERS) {
    for (const [ngram, count] of countNgrams(tokens, order))
      for (let repeat = 0; repeat < count; repeat++)
        ngrams.set(`${repeat} ${ngram}`, ORDER_WEIGHTS[order - 1]);
  }
  return { length: tokens.length, ngrams };
}

/** The draw with the best expected iBLEU: most like the other draws, and least like the source. */
export function consensusOf(source: string, draws: string[], references: number = 1): string {
  const costs = references > 1 ? COSTS.several : COSTS.oneReference;
  const copied = read(source).ngrams;
  const readings = new Map([...new Set(draws)].map((text) => [text, read(text)]));
  const holders = new Map<string, number>();
  for (const text of draws) {
    for (const ngram of readings.get(text)?.ngrams.keys() ?? [])
      holders.set(ngram, (holders.get(ngram) ?? 0) + 1);
  }
  const worths = [...readings.values()].map(({ length, ngrams }) => {
    let worth = -costs.token * length;
    for (const [ngram, weight] of ngrams) {
      const agreement = ((holders.get(ngram) ?? 1) - 1) / Math.max(1, draws.length - 1);
      worth += weight * (agreement - (copied.has(ngram) ? costs.copy : 0));
    }
    return worth;
  });
  return [...readings.keys()][worths.indexOf(Math.max(...worths))];
}
