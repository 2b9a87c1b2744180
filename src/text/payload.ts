// A prompt's payload: the text that it asks to have translated, classified or the like.
const TASK =
  "translate|classify|categori[sz]e|label|tag|rate|score|summari[sz]e|rewrite|reword|rephrase|" +
  "paraphrase|proofread|correct|fix|edit|improve|simplify|shorten|expand|complete|continue|" +
  "convert|turn|format|extract|identify|detect|analy[sz]e|evaluate|determine|decide|answer|" +
  "reply|respond|explain|define|solve|calculate|count|sort|repeat|spell|check|review|say";
const POLITE =
  "(?:(?:please|now|then|can you|could you|would you|i want you to|i need you to),? )*";
const OPENS_WITH_TASK = new RegExp(`^${POLITE}(?:${TASK})\\b`, "i");
const MATERIAL =
  "text|sentence|phrase|word|paragraph|passage|review|message|e-?mail|tweet|comment|post|" +
  "headline|title|statement|claim|question|article|line|code|query";
const POINTS_AT_MATERIAL = new RegExp(
  `\\b(?:this|these|following) (?:\\w+ )?(?:${MATERIAL})s?\\b`,
  "i",
);
const POINTS_BELOW = /\b(?:the following|below)\b/i;
const LABELLED_MATERIAL = new RegExp(`^(?:${MATERIAL}|input|context|document):\\s`, "i");

/**
 * Where the instruction ends, if this sentence has or announces a payload. `plain` is the
 * sentence with its spans blotted out.
 */
export function instructionLength(plain: string): number | undefined {
  if (LABELLED_MATERIAL.test(plain)) return 0;
  const colon = plain.search(/:(?=\s|$)/);
  const instruction = colon < 0 ? plain : plain.slice(0, colon + 1);
  const isTask = OPENS_WITH_TASK.test(instruction);
  const announces =
    colon < 0
      ? isTask &&
        POINTS_BELOW.test(plain) &&
        POINTS_AT_MATERIAL.test(plain.replace(/\bthe (?=\w+ below)/i, "this "))
      : isTask || POINTS_AT_MATERIAL.test(instruction);
  return announces ? instruction.length : undefined;
}
