// Minimum Bayes risk: a model's own samples stand in for the reference that it cannot see.
import { lowerCaseTokens } from "../text/words.js";

const ORDERS = [1, 2, 3, 4];

type Grams = Map<string, number>[];

function gramsOf(text: string): Grams {
  const tokens = lowerCaseTokens(text);
  return ORDERS.map((order) => {
    const counts = new Map<string, number>();
    for (let start = 0; start + order <= tokens.length; start++) {
      const gram = tokens.slice(start, start + order).join(" ");
      counts.set(gram, (counts.get(gram) ?? 0) + 1);
    }
    return counts;
  });
}

/** The mean over the orders of the F-score of shared n-grams: like BLEU, but smooth, and it also punishes brevity. */
function likeness(first: Grams, second: Grams): number {
  const total = (counts: Map<string, number>): number => [...counts.values()].reduce((sum, count) => sum + count, 0);
  const scores = first.map((own, order) => {
    const shared = [...own].reduce((sum, [gram, count]) => sum + Math.min(count, second[order].get(gram) ?? 0), 0);
    return (2 * shared) / (total(own) + total(second[order]) || 1);
  });
  return scores.reduce((sum, score) => sum + score) / ORDERS.length;
}

/** The draw with the best expected iBLEU: most like the other draws, and least like the source. */
export function consensusOf(source: string, draws: string[], copyWeight: number = 0.25): string {
  const [ofSource, ...all] = [source, ...draws].map(gramsOf);
  const worths = all.map(
    (own) =>
      all.reduce((sum, other) => sum + likeness(own, other), 0) / all.length - copyWeight * likeness(own, ofSource),
  );
  return draws[worths.indexOf(Math.max(...worths))];
}
