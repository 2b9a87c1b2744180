import { type ScoreOptions, type ScoreReport, scoreCorpus } from "./corpus.js";
import type { ScoredRow } from "./scores.js";

export type { Intervals } from "./bootstrap.js";
export type { ScoredRow, Scores } from "./scores.js";
export type { ScoreOptions, ScoreReport };

/** All word-based scores of a corpus: BLEU, ROUGE, METEOR, BLEU-ori, iBLEU and diversity. */
export function score(rows: ScoredRow[], options: ScoreOptions = {}): ScoreReport {
  return scoreCorpus(rows, options).report;
}
