// How protected spans are shown to a model that reads real words.
import { isRareWord, type Span } from "./spans.js";

/** Stands on both sides of words that the model must not replace. */
export const KEEP_MARK = "*";

const PROSE = /^[\p{L}\p{N}\p{M} .,:;'’"“”!?&()%$£€°#+/–-]+$/u;
const LINK_OR_PLACEHOLDER = /:\/\/|www\.|%[\w(]|&#?\w+;|^:\w/;
const WORDS_ONLY = /^\p{L}[\p{L}\p{M}'’ -]*$/u;
/** A model miscopies long runs of arbitrary characters. */
const MOST_TOKENS_IN_WORD = 8;

export interface Speller {
  encode(text: string): number[];
  decode(ids: number[]): string;
}

/** Whether a span is language that a tokenizer spells exactly, unlike a link, code or markup. */
export function isReadable({ text }: Span, tokenizer: Speller): boolean {
  if (!PROSE.test(text) || LINK_OR_PLACEHOLDER.test(text)) return false;
  return text.split(" ").every((word) => {
    const ids = tokenizer.encode(word);
    return ids.length <= MOST_TOKENS_IN_WORD && tokenizer.decode(ids).trim() === word;
  });
}

/** Names and numbers are copied unasked. Frozen phrases and rare words might be replaced. */
function needsMark(span: Span): boolean {
  return isRareWord(span) || (span.kind === "literal" && WORDS_ONLY.test(span.text));
}

export function withoutMarks(text: string): string {
  return text.replace(/\* ([^*]+) \*/g, "$1");
}

/** A readable span as the model sees it. */
export function shownVerbatim(span: Span): string {
  return needsMark(span) ? `${KEEP_MARK} ${span.text} ${KEEP_MARK}` : span.text;
}
