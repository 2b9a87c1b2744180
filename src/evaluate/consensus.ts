// Minimum Bayes risk: a model's own samples stand in for the reference that it cannot see.
import { type Counts, clippedMatches, countNgrams } from "../metrics/ngrams.js";
import { lowerCaseTokens } from "../text/words.js";

const ORDERS = [1, 2, 3, 4];
/** As in iBLEU: 0.2 against 0.8. */
const COPY_WEIGHT = 0.25;

type Grams = Counts[];

function gramsOf(text: string): Grams {
  const tokens = lowerCaseTokens(text);
  return ORDERS.map((order) => countNgrams(tokens, order));
}

/** The mean over the orders of the F-score of shared n-grams: like BLEU, but smooth, and it also punishes brevity. */
function likeness(first: Grams, second: Grams): number {
  const total = (counts: Counts): number => [...counts.values()].reduce((sum, count) => sum + count, 0);
  const scores = first.map(
    (own, order) => (2 * clippedMatches(own, [second[order]])) / (total(own) + total(second[order]) || 1),
  );
  return scores.reduce((sum, score) => sum + score) / ORDERS.length;
}

/** The draw with the best expected iBLEU: most like the other draws, and least like the source. */
export function consensusOf(source: string, draws: string[]): string {
  const [ofSource, ...all] = [source, ...draws].map(gramsOf);
  const worths = all.map(
    (own) =>
      all.reduce((sum, other) => sum + likeness(own, other), 0) / all.length - COPY_WEIGHT * likeness(own, ofSource),
  );
  return draws[worths.indexOf(Math.max(...worths))];
}
