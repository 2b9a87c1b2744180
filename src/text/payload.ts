// A prompt's payload: the text that it asks to have translated, classified or the like.
import { GREETING, PARAGRAPH_BREAK } from "./layout.js";
import type { Segment } from "./segments.js";

const TASK =
  "translate|locali[sz]e|classify|categori[sz]e|label|tag|rate|score|summari[sz]e|rewrite|reword|rephrase|" +
  "paraphrase|proofread|correct|fix|edit|improve|simplify|shorten|expand|complete|continue|" +
  "convert|turn|format|extract|identify|detect|analy[sz]e|evaluate|determine|decide|answer|" +
  "reply|respond|explain|define|solve|calculate|count|sort|repeat|spell|check|review|say";
const POLITE =
  "(?:(?:please|now|then|can you|could you|would you|i want you to|i need you to),? )*";
const OPENS_WITH_TASK = new RegExp(`^${POLITE}(?:${TASK})\\b`, "i");
/** With a colon, each of these labels a payload. */
const LABEL =
  "text|sentence|phrase|word|paragraph|passage|review|message|e-?mail|tweet|comment|post|" +
  "headline|title|statement|claim|question|article|line|code|query|input|document";
const MATERIAL =
  `${LABEL}|transcript|ticket|note|` +
  "clause|essay|story|report|letter|conversation|chat|dialogue|log|excerpt|feedback|" +
  "complaint|description|abstract|draft|summary|list|poem|recipe|snippet|answer|reply";
const POINTS_AT_MATERIAL = new RegExp(
  `\\b(?:this|these|following) (?:\\w+ )?(?:${MATERIAL})s?\\b`,
  "i",
);
const POINTS_BELOW = /\b(?:the following|below)\b/i;
/** With these, "this e-mail" announces a payload only if lines follow. */
const OTHER_TASK =
  "read|list|find|pull|write|draft|give|tell|suggest|compare|grade|mark|describe|create|generate|" +
  "make|choose|pick|assess|look|consider|based on|given|using|here(?: is| are|['’]s)|below";
const ASKS = new RegExp(`^${POLITE}(?:${TASK}|${OTHER_TASK})\\b|\\?$`, "i");
const POINTS_ABOVE = /\bthe (?:(?:\w+ ){1,3}above(?! (?:the|an?)\b| \d)|above|preceding)\b/i;
const POINTS_ON = /\bthe (?:(?:\w+ ){1,3}below(?! (?:the|an?)\b| \d)|following)\b|^below\b/i;
/** A speaker's turn, or one of several versions. */
const LABELLED_LINE = /^\p{Lu}\w*(?: \w+)?: /u;
const LABELLED_MATERIAL = new RegExp(`^(?:${LABEL}|context):\\s`, "i");

/**
 * Where the instruction ends, if this sentence has or announces a payload. `plain` is the
 * sentence with its spans blotted out.
 */
export function instructionLength(plain: string): number | undefined {
  if (LABELLED_MATERIAL.test(plain)) return 0;
  const colon = plain.search(/(?<=:|\s(?:[-=]>|→))(?=\s|$)/);
  const instruction = colon < 0 ? plain : plain.slice(0, colon);
  const isTask = OPENS_WITH_TASK.test(instruction);
  const announces =
    colon < 0
      ? isTask &&
        POINTS_BELOW.test(plain) &&
        POINTS_AT_MATERIAL.test(plain.replace(/\bthe (?=\w+ below)/i, "this "))
      : isTask || POINTS_AT_MATERIAL.test(instruction);
  return announces ? instruction.length : undefined;
}

/**
 * Fixes the lines that an instruction points at, as "this review" and "the ticket above" do. From
 * the first or last paragraph that is all the rest; from any other, the paragraph beside it.
 */
export function withPayloadLinesFixed(text: string, segments: Segment[]): Segment[] {
  // In a letter, "this report" is an attachment.
  if (segments[0]?.fixed && GREETING.test(segments[0].text)) return segments;
  let [line, paragraph] = [0, 0];
  const places = segments.map(({ start }, at) => {
    const gap = at === 0 ? "" : text.slice(segments[at - 1].end, start);
    line += Number(gap.includes("\n"));
    paragraph += Number(PARAGRAPH_BREAK.test(gap));
    return { line, paragraph };
  });
  const labelled = new Set(
    places.flatMap(({ line }, at) =>
      line !== places[at - 1]?.line && LABELLED_LINE.test(segments[at].text) ? line : [],
    ),
  );
  const [pointOn, pointBack] = [new Set<number>(), new Set<number>()];
  for (const [at, { text: own, fixed }] of segments.entries()) {
    // A rule under an instruction makes a heading of it. Other headings announce nothing.
    if (!ASKS.test(own) || (fixed && !own.endsWith("."))) continue;
    if (POINTS_ABOVE.test(own)) pointBack.add(places[at].paragraph);
    const { line } = places[at];
    const beforeTurns = labelled.has(line + 1) && labelled.has(line + 2) && !labelled.has(line);
    if (POINTS_ON.test(own) || POINTS_AT_MATERIAL.test(own) || beforeTurns) pointOn.add(line);
  }
  let fixedTo = -1;
  return segments.map((segment, at) => {
    const [own, before] = [places[at], places[at - 1]];
    if (before && own.line > before.line && pointOn.has(before.line) && before.paragraph > fixedTo)
      fixedTo = before.paragraph === 0 ? Infinity : own.paragraph;
    const pointedAt =
      own.paragraph <= fixedTo ||
      pointBack.has(own.paragraph + 1) ||
      (pointBack.has(paragraph) && own.paragraph < paragraph);
    return pointedAt ? { ...segment, fixed: true } : segment;
  });
}
