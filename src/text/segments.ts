import { LineScanner, LOOKAHEAD, PARAGRAPH_BREAK, type ScannedLine } from "./layout.js";
import { instructionLength, withPayloadLinesFixed } from "./payload.js";
import { blotted, sentencesIn } from "./sentences.js";
import { findSpans, type Span, type SpanOptions } from "./spans.js";
import { type Range, withTagsAsBreaks } from "./templates.js";

/** A piece of text that is reworded on its own. The layout between segments is preserved. */
export interface Segment extends Range {
  text: string;
  /** Its protected spans, with offsets relative to the segment. */
  spans: Span[];
  /** Whether it is a later clause of its sentence, whose rewording takes no capital. */
  midSentence: boolean;
  /** Set on language that must stay: a heading, a letter's frame, or a prompt's payload. */
  fixed?: boolean;
}

export interface SegmentOptions extends SpanOptions {
  /** Whether the text is Markdown's, where every line break merely wraps a paragraph. */
  wrapped?: boolean;
}

/** A conjunction or mark between clauses, kept as it is. Excludes the "and" that ends a list. */
const CLAUSE_JOINT = new RegExp(
  "[;:] | [—–-] |—|(?<!, [^,]{1,25}), (?:and|or) |, (?:so|yet|then) |" +
    ",? (?:but|because(?! of)|although|while|whereas) ",
  "g",
);
const LEAST_CLAUSE_WORDS = 4;

/** With offsets into the whole text. */
type Line = ScannedLine & { body: string };
type Run = Range & { fixed: boolean };

/** The lines that hold language. */
function linesOf(text: string, markdown: boolean): Line[] {
  const scanner = new LineScanner(markdown);
  // Between the two characters of CRLF there is an empty match that is no line.
  const lines = [...text.matchAll(/^.*$/gm)].filter(
    ({ index }) => text[index] !== "\n" || text[index - 1] !== "\r",
  );
  return lines.flatMap(({ 0: line, index }, at) => {
    const ahead = lines.slice(at + 1, at + 1 + LOOKAHEAD).map(([next]) => next);
    const { start, end, ...scanned } = scanner.scan(line, ahead);
    if (scanned.kind === "layout") return [];
    return { ...scanned, start: index + start, end: index + end, body: line.slice(start, end) };
  });
}

/** Whether a line looks cut off by a margin, with the rest of its sentence below. */
function runsInto({ body }: Line, next: Line): boolean {
  const midSentence =
    /(,|\b(the|an?|of|to|in|at|by|from|with|and|or))$/.test(body) || /^\p{Ll}/u.test(next.body);
  return next.follows && body.length > 40 && /[\p{L}\p{N},]$/u.test(body) && midSentence;
}

/** Runs of language. Unless `wrapped`, lines are joined only if they form whole sentences. */
function runsOf(text: string, wrapped: boolean): Run[] {
  const chains: Line[][] = [];
  const lines = linesOf(withTagsAsBreaks(text), wrapped);
  for (const [index, line] of lines.entries()) {
    if (index > 0 && (wrapped ? line.follows : runsInto(lines[index - 1], line)))
      chains[chains.length - 1].push(line);
    else chains.push([line]);
  }
  return chains.flatMap((chain) => {
    const [first, last] = [chain[0], chain[chain.length - 1]];
    const fixed = first.kind === "fixed";
    // A list of unpunctuated utterances, one a line, is not a paragraph.
    const whole = wrapped || (!/^\p{Ll}/u.test(first.body) && /[.!?:]/.test(last.body));
    const ranges = whole ? [{ start: first.start, end: last.end }] : chain;
    return ranges.map(({ start, end }) => ({ start, end, fixed }));
  });
}

/** The clauses of a sentence, with offsets into the same text as the sentence's. */
export function clausesOf({
  start: offset,
  text: sentence,
  spans,
  midSentence,
  fixed,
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
    fixed,
  }));
}

function paragraphEnd(text: string, from: number): number {
  const blankLine = new RegExp(PARAGRAPH_BREAK, "g");
  blankLine.lastIndex = from;
  return blankLine.exec(text)?.index ?? text.length;
}

/** A quotation that is the whole text is prose, and only its marks are layout. */
function unquoted(text: string, { start, end, fixed }: Run): Run {
  const quoted = /^["“][^"“”]+[.!?]["”]$/.test(text.slice(start, end));
  return quoted ? { start: start + 1, end: end - 1, fixed } : { start, end, fixed };
}

/** The sentences of a text. Code, tables, template tags and list marks are in none. */
export function segmentsOf(text: string, options: SegmentOptions): Segment[] {
  const runs = runsOf(text, options.wrapped ?? false);
  const sentences = runs.flatMap(({ start, end, fixed }) =>
    sentencesIn(text.slice(start, end), options).map((sentence) => {
      const placed = { start: start + sentence.start, end: start + sentence.end, fixed };
      return runs.length === 1 ? unquoted(text, placed) : placed;
    }),
  );
  const segmentOf = ({ start, end, fixed }: Run): Segment => {
    const sentence = text.slice(start, end);
    const spans = findSpans(sentence, options);
    return { start, end, text: sentence, spans, midSentence: false, fixed };
  };
  const openingEnd = paragraphEnd(text, sentences[0]?.start ?? 0);
  let payloadEnd = 0;
  const segments = sentences.flatMap(({ start, end, fixed }) => {
    const segment = segmentOf({ start, end, fixed: fixed || start < payloadEnd });
    if (segment.fixed || !options.english) return segment;
    const length = instructionLength(blotted(segment.text, segment.spans));
    if (length === undefined) return segment;
    // A prompt's payload is all that follows. Further down a document, it ends with its paragraph.
    payloadEnd = start < openingEnd ? text.length : paragraphEnd(text, end);
    const payload = end - segment.text.slice(length).trimStart().length;
    return [
      { start, end: start + length, fixed: false },
      { start: payload, end, fixed: true },
    ]
      .filter((part) => part.start < part.end)
      .map(segmentOf);
  });
  return options.english ? withPayloadLinesFixed(text, segments) : segments;
}
