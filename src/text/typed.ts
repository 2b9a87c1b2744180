// Text as people type it, made plain for the models, whose results are then typed the same way.
import type { Segment } from "./segments.js";
import {
  findSpans,
  isRareWord,
  occurrences,
  replaceSpans,
  type Span,
  type SpanOptions,
} from "./spans.js";

export interface PlainText extends Pick<Segment, "text" | "spans"> {
  /** Gives a rewording of the plain text the capitals that the original has. */
  retype(result: string): string;
}

const INVISIBLE = /[\u00AD\u200B\u2060\uFEFF]/g;
const LATER_CAPITAL = /(?<!^)(?!(?<!\p{L})I\b)\p{Lu}/gu;
const UNPUNCTUATED_LOWER_CASE = /^[\p{Ll}\p{N} ]+$/u;
const TAKES_NOT = "(?:do|does|did|is|are|was|were|has|have|had|could|would|should|ca|wo|ai)n";
/** Some corpora replace punctuation with spaces, as in "what s". */
const LOST_APOSTROPHE = new RegExp(
  String.raw`(?<=\b${TAKES_NOT}) (?=t\b(?! (?:shirt|mobile)))|(?<=\bi) (?=m\b)|` +
    String.raw`(?<=\b(?:i|you|we|they|he|she)) (?=(?:d|ll|re|ve)\b)|` +
    String.raw`(?<=\b(?:what|where|when|who|how|it|that|there|here|let|he|she)) (?=s\b)`,
  "g",
);

const word = (pattern: string): RegExp =>
  new RegExp(String.raw`(?<!\S)(?:${pattern})(?![^\s,.?!])`, "g");
const SHORTHAND: [RegExp, string][] = [
  [word("(?:pls|plz)"), "please"],
  [word("thx"), "thanks"],
  [word("r(?= u\\b)|(?<=\\b(?:u|we|they) )r"), "are"],
  [word("(?<!\\b(?:a|the|letter|of|for|let|vector) )u(?! (?:turn|haul|s|k|is)\\b)"), "you"],
  [word("ur(?= (?:an?|the|not|so|right|wrong|welcome|going|gonna)\\b)"), "you're"],
  [word("ur"), "your"],
  [word("(?:tmrw|tmr)"), "tomorrow"],
  [word("(?:cuz|coz|bcoz)"), "because"],
];

function replacedOutside(
  text: string,
  spans: Span[],
  pattern: RegExp,
  replace: (found: string) => string,
): string {
  if (text.search(pattern) < 0) return text;
  const covered = new Uint8Array(text.length);
  for (const { start, end } of spans) covered.fill(1, start, end);
  return text.replace(pattern, (found, offset) => (covered[offset] ? found : replace(found)));
}

/** The letters that a text in capitals or in title case capitalises, if it is in either. */
function capitalsOf(text: string, spans: Span[]): RegExp | undefined {
  const words = replaceSpans(text, spans, () => " ").match(/\p{L}[\p{L}'’]*/gu) ?? [];
  if (words.length >= 2 && !/\p{Ll}/u.test(words.join(""))) return /\p{Ll}/gu;
  const titled = words.length >= 4 && words.every((one) => /^\p{Lu}/u.test(one));
  return titled ? /(?<![\p{L}'’])\p{Ll}/gu : undefined;
}

export function plainText(typed: Pick<Segment, "text" | "spans">, options: SpanOptions): PlainText {
  let { text, spans } = typed;
  const edit = (fixed: Span[], pattern: RegExp, replace: (found: string) => string): void => {
    const edited = replacedOutside(text, fixed, pattern, replace);
    if (edited !== text) [text, spans] = [edited, findSpans(edited, options)];
  };
  edit(
    spans.filter(({ kind, text }) => kind !== "name" && /\P{Cf}/u.test(text)),
    INVISIBLE,
    () => "",
  );
  if (!options.english) return { text, spans, retype: (result) => result };

  const capitals = capitalsOf(text, spans);
  if (capitals) edit(spans, LATER_CAPITAL, (letter) => letter.toLowerCase());
  const definite = (): Span[] => spans.filter((span) => !isRareWord(span));
  if (UNPUNCTUATED_LOWER_CASE.test(text)) edit(definite(), LOST_APOSTROPHE, () => "'");
  for (const [short, long] of SHORTHAND) edit(definite(), short, () => long);

  const retype = (result: string): string => {
    if (!capitals) return result;
    const kept = spans.flatMap((span) => occurrences(result, span.text));
    return replacedOutside(result, kept, capitals, (letter) => letter.toUpperCase());
  };
  return { text, spans, retype };
}
