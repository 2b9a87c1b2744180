import { lowerCaseTokens, plainForm } from "../text/words.js";
import { type Group, sentencesOf } from "./corpus.js";

export interface CorpusStatistics {
  rows: number;
  sentences: number;
  distinctSentences: number;
  meanTokens: number;
  vocabulary: number;
}

export function statisticsOf(groups: Group[]): CorpusStatistics {
  const sentences = sentencesOf(groups);
  const tokens = sentences.flatMap(lowerCaseTokens);
  return {
    rows: groups.length,
    sentences: sentences.length,
    distinctSentences: new Set(sentences.map(plainForm)).size,
    meanTokens: tokens.length / Math.max(1, sentences.length),
    vocabulary: new Set(tokens).size,
  };
}

/** The share of the sentences of `others` also in `training`, ignoring case and punctuation. */
export function seenShare(training: Group[], others: Group[]): number {
  const seen = new Set(sentencesOf(training).map(plainForm));
  const sentences = sentencesOf(others);
  return (
    sentences.filter((sentence) => seen.has(plainForm(sentence))).length /
    Math.max(1, sentences.length)
  );
}
