import { findSpans, replaceSpans, type Span, type SpanOptions } from "./spans.js";

/** A piece of text that is reworded on its own. The layout between segments is preserved. */
export interface Segment {
  start: number;
  end: number;
  text: string;
  /** Its protected spans, with offsets relative to the segment. */
  spans: Span[];
  /** Whether it is a later clause of its sentence, whose rewording takes no capital. */
  midSentence: boolean;
}

const FENCE = /^\s*(`{3,}|~{3,})/;
/** Indentation, and the marks of lists, quotations, headings and check boxes. */
const LINE_PREFIX = /^\s*(?:(?:[-*+•>]|#{1,6}|\d{1,3}[.)]|\(?[a-z]\)|\[[ xX]\])\s+)*/;
const TABLE_ROW = /^\s*\|/;
const ABBREVIATION = /\b(?:vs|etc|e\. ?g|i\. ?e|approx|Inc|Ltd|Co|No|Fig|\p{Lu})\.\s*$/u;
/** A conjunction or mark between clauses, kept as it is. Excludes the "and" that ends a list. */
const CLAUSE_JOINT = new RegExp(
  "[;:] | [—–-] |—|(?<!, [^,]{1,25}), (?:and|or) |, (?:so|yet|then) |" +
    ",? (?:but|because(?! of)|although|while|whereas) ",
  "g",
);
const LEAST_CLAUSE_WORDS = 4;

interface Line {
  start: number;
  end: number;
  /** Its words, without the marks before them. */
  body: string;
  /** Whether no layout separates it from the line above. */
  follows: boolean;
}

/** The lines that are neither blank, nor code, nor a table's. */
function proseLines(text: string): Line[] {
  const lines: Line[] = [];
  let fence: string | undefined;
  let open = false;
  for (const { 0: line, index } of text.matchAll(/^.*$/gm)) {
    // Between the two characters of CRLF there is an empty match that is no line.
    if (text[index] === "\n" && text[index - 1] === "\r") continue;
    const mark = FENCE.exec(line)?.[1];
    const fenced = fence !== undefined || mark !== undefined;
    if (mark) fence = fence === undefined ? mark : mark.startsWith(fence) ? undefined : fence;
    const prefix = LINE_PREFIX.exec(line)?.[0] ?? "";
    const body = line.slice(prefix.length).trimEnd().replace(/\\$/, "");
    const code = /^( {4}|\t)\s*$/.test(prefix) && /[;={}()]/.test(body);
    const prose = !fenced && !code && body !== "" && !TABLE_ROW.test(line);
    const start = index + prefix.length;
    if (prose)
      lines.push({
        start,
        end: start + body.length,
        body,
        follows: open && /^[\s>]*$/.test(prefix),
      });
    // Two spaces or a backslash at the end are Markdown's hard break.
    open = prose && !prefix.includes("#") && !/( {2}|\\)$/.test(line);
  }
  return lines;
}

/** Whether a line looks cut off by a margin, with the rest of its sentence below. */
function runsInto({ body }: Line, next: Line): boolean {
  const midSentence =
    /(,|\b(the|an?|of|to|in|at|by|from|with|and|or))$/.test(body) || /^\p{Ll}/u.test(next.body);
  return next.follows && body.length > 40 && /[\p{L}\p{N},]$/u.test(body) && midSentence;
}

/** Runs of prose. Unless `wrapped`, lines are joined only if they form whole sentences. */
function proseRuns(text: string, wrapped: boolean): [start: number, end: number][] {
  const chains: Line[][] = [];
  const lines = proseLines(text);
  for (const [index, line] of lines.entries()) {
    if (index > 0 && (wrapped ? line.follows : runsInto(lines[index - 1], line)))
      chains[chains.length - 1].push(line);
    else chains.push([line]);
  }
  return chains.flatMap((chain): [number, number][] => {
    const [first, last] = [chain[0], chain[chain.length - 1]];
    // A list of unpunctuated utterances, one a line, is not a paragraph.
    const whole = wrapped || (!/^\p{Ll}/u.test(first.body) && /[.!?:]/.test(last.body));
    return whole ? [[first.start, last.end]] : chain.map(({ start, end }) => [start, end]);
  });
}

/** Replaces spans with Xs of the same length, so that no boundary is found inside one. */
function blotted(text: string, spans: Span[]): string {
  const blot = ({ text: span }: Span): string =>
    /[.!?]["”»'’]$/.test(span) ? `${"X".repeat(span.length - 2)}."` : "X".repeat(span.length);
  return replaceSpans(text, spans, blot).replace(/[\r\n][\s>]*|\s/g, (gap) =>
    " ".repeat(gap.length),
  );
}

const sentenceSegmenter = new Intl.Segmenter("en", { granularity: "sentence" });

function sentencesOf(run: string, options: SpanOptions): [number, number][] {
  const found: [number, number][] = [];
  const literals = findSpans(run, options).filter(
    ({ kind, text }) => kind !== "name" || text.includes("."),
  );
  let goesOn = false;
  for (const { segment, index } of sentenceSegmenter.segment(blotted(run, literals))) {
    const end = index + segment.trimEnd().length;
    if (goesOn) found[found.length - 1][1] = end;
    else found.push([index, end]);
    goesOn = ABBREVIATION.test(run.slice(Math.max(index, end - 10), end));
  }
  return found;
}

/** The clauses of a sentence, with offsets into the same text as the sentence's. */
export function clausesOf({
  start: offset,
  text: sentence,
  spans,
  midSentence,
}: Segment): Segment[] {
  const plain = blotted(sentence, spans);
  const isClause = (words: string): boolean =>
    words.split(" ", LEAST_CLAUSE_WORDS).length === LEAST_CLAUSE_WORDS;
  const clauses: [number, number][] = [];
  let start = 0;
  for (const { 0: joint, index } of plain.matchAll(CLAUSE_JOINT)) {
    if (!isClause(plain.slice(start, index)) || !isClause(plain.slice(index + joint.length)))
      continue;
    clauses.push([start, index]);
    start = index + joint.length;
  }
  return [...clauses, [start, sentence.length]].map(([start, end]) => ({
    start: offset + start,
    end: offset + end,
    text: sentence.slice(start, end),
    spans: spans
      .filter((span) => span.start >= start && span.end <= end)
      .map((span) => ({ ...span, start: span.start - start, end: span.end - start })),
    midSentence: start === 0 ? midSentence : !sentence.endsWith(": ", start),
  }));
}

/** The sentences of a text. Code, tables and list marks are in none. */
export function segmentsOf(text: string, options: SpanOptions & { wrapped?: boolean }): Segment[] {
  return proseRuns(text, options.wrapped ?? false).flatMap(([runStart, runEnd]) =>
    sentencesOf(text.slice(runStart, runEnd), options).map(([from, to]) => {
      // A quotation that stands alone is prose, and only its marks are layout.
      const quoted = Number(
        /^["“][^"“”]+[.!?]["”]$/.test(text.slice(runStart + from, runStart + to)) &&
          runEnd - runStart === text.trim().length,
      );
      const [start, end] = [runStart + from + quoted, runStart + to - quoted];
      const sentence = text.slice(start, end);
      return {
        start,
        end,
        text: sentence,
        spans: findSpans(sentence, options),
        midSentence: false,
      };
    }),
  );
}
