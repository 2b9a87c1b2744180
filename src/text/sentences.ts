import { FUNCTION_WORDS } from "./english.js";
import { ABBREVIATION, TITLE } from "./span-rules.js";
import { findSpans, replaceSpans, type Span, type SpanOptions } from "./spans.js";
import type { Range } from "./templates.js";

/** No sentence ends with these. */
const LEADS_ON = new RegExp(
  String.raw`(?<![\p{L}.])(?:${TITLE}|[Ee]\. ?g|[Ii]\. ?e|vs|cf|viz|[Aa]pprox|incl|excl)\.$`,
  "u",
);
/** These end a sentence only if a word such as "The" follows. */
const MAY_END = new RegExp(String.raw`(?<!\p{L})(?:${ABBREVIATION}|\p{Lu}|\p{L}\.\p{L})\.$`, "u");
const NOTES_AFTER_STOP = /(?<=[.!?]["”’)]?)(?:\[\^[^\]\s]{1,50}\]|\[\d{1,3}\]){1,20}(?![(:])/g;
/** `Intl.Segmenter` takes time quadratic in its text, so it gets a long one in pieces. */
const PIECE = /[\s\S]{1,2000}$|[\s\S]{1,2000}[.!?] +(?=\p{Lu})|[\s\S]{1,2000}/gu;

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/** Replaces spans with Xs of the same length, so that no boundary is found inside one. */
export function blotted(text: string, spans: Span[]): string {
  const blot = ({ text: span }: Span): string =>
    /[.!?]["”»'’]$/.test(span) ? `${"X".repeat(span.length - 2)}."` : "X".repeat(span.length);
  return replaceSpans(text, spans, blot).replace(/[\r\n][\s>]*|\s/g, (gap) =>
    " ".repeat(gap.length),
  );
}

function goesOn(before: string, after: string): boolean {
  if (LEADS_ON.test(before)) return true;
  if (!MAY_END.test(before)) return !/[.!?…。！？]["”’»')\]*_]*$/.test(before);
  const [word = ""] = /^\p{Lu}[\p{L}']*(?![.\p{L}])/u.exec(after) ?? [];
  return !FUNCTION_WORDS.has(word.toLowerCase().replace("'", ""));
}

/** The sentences of a run of prose. A footnote's mark after a full stop is in none. */
export function sentencesIn(given: string, options: SpanOptions): Range[] {
  const run = given.replace(NOTES_AFTER_STOP, (notes) => " ".repeat(notes.length));
  // An abbreviation's last dot stays in sight, as it may also end its sentence.
  const hidden = findSpans(run, options).flatMap((span) => {
    if (span.kind !== "name") return span;
    const text = span.text.replace(/\.$/, "");
    return text.includes(".") ? { ...span, end: span.start + text.length, text } : [];
  });
  const found: Range[] = [];
  for (const { 0: piece, index: offset } of blotted(run, hidden).matchAll(PIECE)) {
    for (const { segment, index } of segmenter.segment(piece)) {
      const start = offset + index + segment.length - segment.trimStart().length;
      const end = offset + index + segment.trimEnd().length;
      if (start >= end) continue;
      const last = found.at(-1);
      const tail = last && run.slice(Math.max(last.start, last.end - 12), last.end);
      if (last && tail && goesOn(tail, run.slice(start, start + 12))) last.end = end;
      else found.push({ start, end });
    }
  }
  return found;
}
