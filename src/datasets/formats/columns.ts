// The names under which tables and JSON hold a pair and its label.
import { verdictOf } from "../corpus.js";

export const PAIR_COLUMNS = [
  ["source", "target"],
  ["question1", "question2"],
  ["sentence1", "sentence2"],
  ["text", "paraphrase"],
];
const LABEL = /^(?:isduplicate|label)$/;
/** These may hold something else, so they count only where their value is a yes or a no. */
const LIKELY_LABEL =
  /^(?:labels|gold(?:label)?|(?:is|are)?(?:duplicate|paraphrase|same|similar|match|equivalent)s?|quality|class|y)$/;

/** In lower case, and without spaces, underscores or hyphens. */
export function simplified(names: string[]): string[] {
  return names.map((name) => name.toLowerCase().replace(/[\s_"-]/g, ""));
}

/** The names of the source and the target, among simplified names. */
export function pairIn(names: string[]): string[] | undefined {
  return PAIR_COLUMNS.find((pair) => pair.every((name) => names.includes(name)));
}

/** A row's label, or undefined if it has none. `names` are simplified. */
export function labelOf(names: string[], values: unknown[]): unknown {
  const pair = pairIn(names) ?? [];
  const certain = [...names.keys()].filter((at) => LABEL.test(names[at]));
  const likely = names.findIndex(
    (name, at) =>
      LIKELY_LABEL.test(name) && !pair.includes(name) && verdictOf(values[at]) !== undefined,
  );
  const at = certain.find((index) => names[index] === "isduplicate") ?? certain[0] ?? likely;
  return at < 0 ? undefined : (values[at] ?? "");
}
