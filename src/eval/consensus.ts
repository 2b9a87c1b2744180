// Minimum Bayes risk decoding, with the model's own samples as pseudo-references.

import { lowerCaseTokens } from "../text/words.js";
import { ORDERS } from "./metrics/bleu.js";
import { countNgrams } from "./metrics/ngrams.js";

// Linearised corpus BLEU: longer n-grams match more rarely, so each match weighs more.
const ORDER_WEIGHTS = [0.12, 0.18, 0.28, 0.42];
/** With several references n-grams match more often, so copying costs less and length more. */
const COSTS = { oneReference: { copy: 0.25, token: 0.03 }, several: { copy: 0.075, token: 0.1 } };

interface Reading {
  length: number;
  /** The weight of each n-gram. Repeats are numbered, to match BLEU's clipped counts. */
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
