import { mean } from "../../numbers.js";
import { bleu, bleuStatistics, NLTK_SMOOTHED } from "./bleu.js";

/** How many of one source's draws differ. */
export function distinct(draws: string[][]): number {
  return new Set(draws.map((tokens) => tokens.join(" "))).size;
}

/** The mean BLEU-4 of each of one source's draws against the others: 100 when all are alike. */
export function selfBleu(draws: string[][]): number {
  const scores = draws.map((draw, index) =>
    bleu(bleuStatistics(draw, draws.toSpliced(index, 1), NLTK_SMOOTHED), 4, NLTK_SMOOTHED),
  );
  return mean(scores);
}
