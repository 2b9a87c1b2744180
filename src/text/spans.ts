import { isEnglishWord } from "./english.js";

/** Text that must come through byte for byte. */
export interface Span {
  start: number;
  end: number;
  text: string;
  /** `markup` must also keep its order. A `name` is a word; the other kinds are not language. */
  kind: "markup" | "literal" | "name";
}

export interface SpanOptions {
  /** Phrases to protect besides, in any case. */
  keep?: string[];
  /** Names are found only in English, by capitals and an English dictionary. */
  english: boolean;
}

const WORD_CHARACTER = String.raw`[\p{L}\p{N}\p{M}_]`;
const MONTH =
  "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|" +
  "Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)";
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const UNIT =
  String.raw`(?:%|°[CF]?|[€£$]|(?:[ap]\.m\.|[ap]m|[AP]M|` +
  String.raw`percent|million|billion|thousand|[kKMGT]B|[kmc]m|[km]g|ml|mph)(?!\p{L}))`;
const EMPHASIS =
  String.raw`(?<!\w)(?<stress>\*{1,3}|_{1,3}|~~)` +
  String.raw`[^\s*_~](?:[^*_~\n]{0,200}[^\s*_~])?\k<stress>(?!\w)`;
const PLACEHOLDER_OR_ENTITY =
  String.raw`(?<!\w)%(?:\(\w{1,50}\)|\d\$)?(?:\.\d)?[sdif@]|%\w{1,50}%|` +
  String.raw`&#?\w{1,10};|(?<!\w):[a-z_+-]{2,40}:`;
const QUOTATION =
  String.raw`"[^"\n]{1,300}"|“[^”\n]{1,300}”|«[^»\n]{1,300}»|` +
  String.raw`(?<![\p{L}\p{N}])['‘]\S(?:[^'‘’\n]|['’](?=\p{L})){0,100}['’](?!\p{L})`;
const LINK = String.raw`(?<![\w+.-])(?:[a-z][\w+.-]{0,20}://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’]`;
const DATE =
  String.raw`\b(?:${DAY} (?:of )?${MONTH}(?:,? \d{4})?|` +
  String.raw`${MONTH}\.? ${DAY}(?:, \d{4})?|${MONTH} \d{4})\b`;
const PHONE_NUMBER =
  String.raw`(?<![\w(])(?:\+\d{1,3}[ -]?)?(?:\(\d{1,4}\)[ -]?)?` +
  String.raw`\d{2,4}(?:[ -]\d{2,6}){1,4}\b(?![.,:-]?\w)`;
/** Anything joined that holds a digit, an underscore, or a dot, slash or @ between letters. */
const IDENTIFIER_OR_NUMBER =
  String.raw`(?<!${WORD_CHARACTER})(?=[\p{L}\p{M}+-]{0,60}` +
  String.raw`(?:[\p{N}_]|[@/\\]\p{L}|\.\p{L}{2})|[-+−~#\p{Sc}.]{1,2}\p{N})` +
  String.raw`[-+−~#]?\p{Sc}?\.?${WORD_CHARACTER}+` +
  String.raw`(?:[-+.,:@/\\](?:(?<!,)|(?=\d))${WORD_CHARACTER}+)*(?:\(\))?`;
const HANDLE_FLAG_PATH_OR_CALL =
  String.raw`(?<![^\s(])(?:[@#$]|--?|~?/|\.{1,2}/?)\p{L}(?:[\w./-]*\w)?|` +
  String.raw`\b\w{1,60}(?:\(\)|\+\+|#)`;
const EMOJI_OR_PRIVATE_USE =
  String.raw`(?:\p{Regional_Indicator}|\p{Extended_Pictographic}` +
  String.raw`[\p{Emoji_Modifier}\uFE0F\u200D\u{E0020}-\u{E007F}]*)+|\p{Co}+`;

// Every repeat is bounded or tied to the start of a word, so that no text takes quadratic time.
// An earlier rule wins where two match at the same offset.
const RULES: [Span["kind"], string][] = [
  ["literal", "`[^`\\n]{1,300}`"],
  ["literal", String.raw`!?\[[^\[\]\n]{0,200}\](?:\([^()\n]{0,500}\)|\[[^\[\]\n]{0,50}\])`],
  ["literal", String.raw`<(?<tag>[A-Za-z][\w:-]{0,30})(?:\s[^<>]{0,300})?>[^<>\n]{0,60}</\k<tag>>`],
  ["markup", String.raw`<[/!]?[\w:-][^<>\n]{0,300}>`],
  ["literal", EMPHASIS],
  [
    "literal",
    String.raw`[$#%]?\{\{[^{}]{0,200}\}\}|[$#%]?\{[^{}]{0,200}\}|\[\[?[^\[\]\n]{1,60}\]\]?`,
  ],
  ["literal", PLACEHOLDER_OR_ENTITY],
  ["literal", QUOTATION],
  ["literal", String.raw`(?<![\w+.%-])[\w+.%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}`],
  ["literal", LINK],
  ["literal", DATE],
  ["literal", PHONE_NUMBER],
  ["literal", String.raw`(?<!${WORD_CHARACTER})[-+−~#]?\p{Sc}?\d[\d.,:]{0,30}(?<=\d) ?${UNIT}`],
  ["literal", IDENTIFIER_OR_NUMBER],
  ["literal", HANDLE_FLAG_PATH_OR_CALL],
  ["name", String.raw`(?<!${WORD_CHARACTER})(?:\p{L}\.){2,6}`],
  ["literal", EMOJI_OR_PRIVATE_USE],
];
const PATTERN = new RegExp(
  RULES.map(([, source], index) => `(?<rule${index}>${source})`).join("|"),
  "gu",
);

const WORD = /[\p{L}\p{M}]+(?:['’](?!s\b)[\p{L}\p{M}]+|&\p{Lu}+)*(?<!['’]s)/gu;
const TITLE = /^(Mr|Mrs|Ms|Dr|Prof|St|Mt)$/;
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
  const words = [...text.matchAll(WORD)];
  const capitalised = (word: string): boolean => /\p{Lu}/u.test(word);
  // In a heading or all-caps text, capitals do not indicate names.
  const headline =
    words.length >= (/\p{Ll}/u.test(text) ? 4 : 2) && words.every(([word]) => capitalised(word));
  return words.flatMap((match) => {
    const [word] = match;
    const opening = /(^|[.!?:]\s)[^\p{L}\p{N}}]*$/u.test(
      text.slice(Math.max(0, match.index - 8), match.index),
    );
    const telling =
      !headline && !/^I(['’]|$)/.test(word) && capitalised(opening ? word.slice(1) : word);
    if (TITLE.test(word) && text[match.index + word.length] === ".") {
      const title =
        /^\w+\.(?: \p{Lu}[\p{L}\p{M}]*)?/u.exec(text.slice(match.index, match.index + 60))?.[0] ??
        word;
      return [
        { start: match.index, end: match.index + title.length, text: title, kind: "name" as const },
      ];
    }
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
export function findSpans(text: string, { keep = [], english }: SpanOptions): Span[] {
  const found = [
    ...Array.from(text.matchAll(PATTERN), (match) =>
      spanOf(match, RULES.find((_, index) => match.groups?.[`rule${index}`])?.[0] ?? "literal"),
    ),
    ...keep.flatMap((phrase) => occurrences(text, phrase, { ignoreCase: true })),
    ...(english ? names(text) : []),
  ].sort((a, b) => a.start - b.start || b.end - a.end);

  const spans: Span[] = [];
  for (const span of found) {
    const last = spans.at(-1);
    const oneName =
      last?.kind === "name" &&
      span.kind === "name" &&
      /^[ -]?$/.test(text.slice(last.end, span.start));
    if (!last || (span.start >= last.end && !oneName)) {
      spans.push({ ...span });
    } else if (span.end > last.end) {
      last.end = span.end;
      last.text = text.slice(last.start, last.end);
    }
  }
  return spans;
}

/** The text with each span replaced. */
export function replaceSpans<Range extends Pick<Span, "start" | "end">>(
  text: string,
  spans: Range[],
  replace: (span: Range, index: number) => string,
): string {
  const pieces = spans.map(
    (span, index) => text.slice(spans[index - 1]?.end ?? 0, span.start) + replace(span, index),
  );
  return pieces.join("") + text.slice(spans.at(-1)?.end ?? 0);
}
