// A writer's text, and what each of its sentences was before it was reworded or edited.
import { diffArrays } from "diff";
import { changeBetween } from "../src/text/change.js";
import { segmentsOf } from "../src/text/segments.js";

export interface Sentence {
  start: number;
  end: number;
  text: string;
  /** As it first stood. An edit is checked against this. */
  original: string;
  /** As the writer last typed it. Its alternatives are rewordings of this. */
  typed: string;
}

export interface Draft {
  text: string;
  sentences: Sentence[];
}

export const EMPTY: Draft = { text: "", sentences: [] };

/** Past this word edit distance a sentence is a new one, and not an edit of an old one. */
const MOST_EDITED = 0.75;
/** Beyond this many changed sentences or characters in one, nothing is taken for an edit. */
const [MOST_CHANGED, LONGEST_COMPARED] = [50, 1000];
const FINISHED = /[.!?…:]["”’)]*$/;

/** Whether `text` is an edit of a sentence, as opposed to another one or the rest of it. */
function isEditOf(text: string, old: Sentence): boolean {
  const unfinished = !FINISHED.test(old.text) && old.text === old.original;
  if (unfinished && text.startsWith(old.text)) return false;
  const short = Math.max(text.length, old.text.length) <= LONGEST_COMPARED;
  return short && changeBetween(old.text, text) <= MOST_EDITED;
}

/** The draft after the writer has typed or pasted. */
export function retyped({ sentences: before }: Draft, text: string, english: boolean): Draft {
  const sentences = segmentsOf(text, { english })
    .filter(({ fixed }) => !fixed)
    .map(({ start, end, text }): Sentence => ({ start, end, text, original: text, typed: text }));
  const texts = (some: Sentence[]): string[] => some.map((one) => one.text);
  const runs = diffArrays(texts(before), texts(sentences), { maxEditLength: 2 * MOST_CHANGED });
  let [from, to] = [0, 0];
  let gone: Sentence[] = [];
  for (const { added, removed, count } of runs ?? []) {
    const olds = added ? [] : before.slice(from, from + count);
    for (const [at, sentence] of (removed ? [] : sentences.slice(to, to + count)).entries()) {
      const edited = gone.findIndex((old) => isEditOf(sentence.text, old));
      if (!added) Object.assign(sentence, { original: olds[at].original, typed: olds[at].typed });
      else if (edited >= 0) sentence.original = gone.splice(0, edited + 1)[edited].original;
    }
    [from, to] = [from + olds.length, to + (removed ? 0 : count)];
    gone = removed ? olds : [];
  }
  return { text, sentences };
}

/** The draft with one sentence changed. A new `text` moves the later ones. */
export function withSentence(
  { text, sentences }: Draft,
  index: number,
  changes: Partial<Pick<Sentence, "text" | "original" | "typed">>,
): Draft {
  const old = sentences[index];
  const sentence = { ...old, ...changes };
  const shift = sentence.text.length - old.text.length;
  return {
    text: text.slice(0, old.start) + sentence.text + text.slice(old.end),
    sentences: sentences.map((one, at) => {
      if (at === index) return { ...sentence, end: old.end + shift };
      return at < index ? one : { ...one, start: one.start + shift, end: one.end + shift };
    }),
  };
}

/** The index of the sentence at an offset, or of the nearest before it. */
export function sentenceAt({ sentences }: Draft, offset: number): number {
  return Math.max(
    0,
    sentences.findLastIndex(({ start }) => start <= offset),
  );
}

/** Whether a sentence stands as the writer edited it, and not as an alternative or as it was. */
export function isHandEdited({ text, typed, original }: Sentence): boolean {
  return text === typed && typed !== original;
}
