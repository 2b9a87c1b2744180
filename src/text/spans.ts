import { isEnglishWord } from "./english.js";
import { INTERFACE_LABEL, RULES, type SpanKind } from "./span-rules.js";
import { enclosuresIn, type Range } from "./templates.js";

/** Text that must come through byte for byte. */
export interface Span {
  start: number;
  end: number;
  text: string;
  kind: SpanKind;
}

export interface SpanOptions {
  /** Phrases to protect besides, in any case. */
  keep?: string[];
  /** Names are found only in English, by capitals and an English dictionary. */
  english: boolean;
  /** Whether to find the names of buttons and menus. Default true, in English. */
  labels?: boolean;
}

const PATTERN = new RegExp(
  RULES.map(([, source], index) => `(?<rule${index}>${source})`).join("|"),
  "gu",
);

const WORD = /[\p{L}\p{M}]+(?:['’](?!s\b)[\p{L}\p{M}]+|&\p{Lu}+)*(?<!['’]s)/gu;
const NAME_ALONE = /^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+){1,2}$/u;
const CALENDAR = new RegExp(
  "^((mon|tues|wednes|thurs|fri|satur|sun)day|" +
    "january|february|april|june|july|august|september|october|november|december)$",
  "i",
);

/** Two word characters in a row, except in scripts written without spaces. */
const JOINED =
  /^(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}_]){2}/u;

function isInsideWord(text: string, offset: number): boolean {
  if (offset === 0) return false;
  const around = text.slice(Math.max(0, offset - 2), offset + 2).padStart(offset === 1 ? 4 : 0);
  return JOINED.test(around.slice(1)) || /^(\d[.,]\d|.\d[.,]\d)/s.test(around);
}

/** A range, widened until it neither begins nor ends inside a word or a number. */
export function wholeWordsAround(text: string, { start, end }: Range): Range {
  while (isInsideWord(text, start)) start--;
  while (end < text.length && isInsideWord(text, end)) end++;
  return { start, end };
}

/** Where a phrase occurs without beginning or ending inside a word or a number. */
export function occurrences(text: string, phrase: string, { ignoreCase = false } = {}): Span[] {
  const pattern = new RegExp(
    phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
    ignoreCase ? "gi" : "g",
  );
  const found = Array.from(text.matchAll(pattern), (match) => spanOf(match, "literal"));
  return found.filter(({ start, end }) => !isInsideWord(text, start) && !isInsideWord(text, end));
}

function spanOf(match: RegExpExecArray, kind: Span["kind"]): Span {
  return { start: match.index, end: match.index + match[0].length, text: match[0], kind };
}

/** Capitalised words, and words outside the dictionary, which no model can be trusted to reword. */
function names(text: string): Span[] {
  if (NAME_ALONE.test(text)) return [{ start: 0, end: text.length, text, kind: "name" }];
  const words = [...text.matchAll(WORD)];
  const capitalised = (word: string): boolean => /\p{Lu}/u.test(word);
  // In a heading or all-caps text, capitals do not indicate names. A unit may be in lower case.
  const own = words.filter(({ index }) => !/\d ?$/.test(text.slice(Math.max(0, index - 2), index)));
  const shouted = own.every(([word]) => !/\p{Ll}/u.test(word));
  const headline = own.length >= (shouted ? 2 : 4) && own.every(([word]) => capitalised(word));
  return words.flatMap((match) => {
    const [word] = match;
    const opening = /(^|[.!?:]\s)[^\p{L}\p{N}}]*$/u.test(
      text.slice(Math.max(0, match.index - 8), match.index),
    );
    const telling =
      !headline && !/^I(['’]|$)/.test(word) && capitalised(opening ? word.slice(1) : word);
    return telling || CALENDAR.test(word) || !isEnglishWord(word) ? [spanOf(match, "name")] : [];
  });
}

/** Whether a span is protected only because the dictionary lacks it. */
export function isRareWord({ kind, text }: Span): boolean {
  return (
    kind === "name" &&
    !/\p{Lu}/u.test(text) &&
    !text.split(/[ -]/).some((word) => CALENDAR.test(word))
  );
}

/** A text's protected spans, in order and disjoint. Adjacent names merge into one span. */
export function findSpans(
  text: string,
  { keep = [], english, labels = english }: SpanOptions,
): Span[] {
  const lowerCase = text.toLowerCase();
  const found = [
    ...Array.from(text.matchAll(PATTERN), (match) =>
      spanOf(match, RULES.find((_, index) => match.groups?.[`rule${index}`])?.[0] ?? "literal"),
    ),
    ...enclosuresIn(text).map(({ start, end }) => ({
      start,
      end,
      text: text.slice(start, end),
      kind: "literal" as const,
    })),
    ...keep
      .filter((phrase) => lowerCase.includes(phrase.toLowerCase()))
      .flatMap((phrase) => occurrences(text, phrase, { ignoreCase: true })),
    ...(labels
      ? Array.from(text.matchAll(INTERFACE_LABEL), (match) => spanOf(match, "literal"))
      : []),
    ...(english ? names(text) : []),
  ].sort((a, b) => a.start - b.start || b.end - a.end);

  const spans: Span[] = [];
  for (const span of found) {
    const last = spans.at(-1);
    const oneName =
      last?.kind === "name" &&
      span.kind === "name" &&
      /^[ -]?$/.test(text.slice(last.end, span.start)) &&
      !/\p{Ll}\.$/u.test(last.text);
    if (!last || (span.start >= last.end && !oneName)) {
      spans.push({ ...span });
    } else if (span.end > last.end) {
      if (span.kind === "markup") last.kind = "markup";
      last.end = span.end;
      last.text = text.slice(last.start, last.end);
    }
  }
  return spans;
}

/** The text with each span replaced. */
export function replaceSpans<Piece extends Range>(
  text: string,
  spans: Piece[],
  replace: (span: Piece, index: number) => string,
): string {
  const pieces = spans.map(
    (span, index) => text.slice(spans[index - 1]?.end ?? 0, span.start) + replace(span, index),
  );
  return pieces.join("") + text.slice(spans.at(-1)?.end ?? 0);
}
