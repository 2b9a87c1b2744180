import type { Random } from "../backend/random.js";
import type { Group } from "../datasets/corpus.js";
import { FUNCTION_WORDS } from "../text/english.js";
import { findSpans, occurrences, replaceSpans } from "../text/spans.js";

/** The share of rows left as they are, so that the model can still read names and numbers. */
const PLAIN_SHARE = 0.1;

export interface MaskingSettings {
  sentinels: string[];
  /** How often an ordinary word is masked too, since most corpora have few names and numbers. */
  wordRate: number;
  english: boolean;
}

/** Replaces text that occurs exactly once in every sentence of a group with one sentinel. */
export function maskGroup(
  group: Group,
  { sentinels, wordRate, english }: MaskingSettings,
  random: Random,
): Group {
  if (sentinels.length === 0 || random.uniform() < PLAIN_SHARE) return group;
  let { sentences } = group;
  const [first] = sentences;
  const words = (first.match(/(?<![\p{L}'’])\p{Ll}{4,}(?![\p{L}'’])/gu) ?? []).filter(
    (word) => !FUNCTION_WORDS.has(word),
  );
  const phrases = [
    ...findSpans(first, { english }).map(({ text }) => text),
    ...words.filter(() => random.uniform() < wordRate),
  ];
  // In random order, so that the last sentinel is learned as well as the first.
  const unused = random.shuffled(sentinels);
  for (const phrase of phrases) {
    const matches = sentences.map((sentence) => occurrences(sentence, phrase));
    const sentinel = matches.every(({ length }) => length === 1) && unused.pop();
    if (sentinel)
      sentences = sentences.map((sentence, index) =>
        replaceSpans(sentence, matches[index], () => sentinel),
      );
  }
  return { ...group, sentences };
}
