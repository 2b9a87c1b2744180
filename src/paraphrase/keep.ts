import { InputError } from "../errors.js";
import { wholeWordsAround } from "../text/spans.js";

export const MOST_KEPT = 1000;

/** What must stay of a text, as phrases. A match of a pattern takes in the words that it cuts. */
export function phrasesIn(text: string, keep: (string | RegExp)[]): string[] {
  return keep.flatMap((pattern) => {
    if (typeof pattern === "string") return pattern;
    const everywhere = new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, "")}g`);
    const phrases = new Set<string>();
    let covered = 0;
    for (const { 0: match, index } of text.matchAll(everywhere)) {
      if (match.trim() === "" || index + match.length <= covered) continue;
      const { start, end } = wholeWordsAround(text, { start: index, end: index + match.length });
      covered = end;
      if (phrases.add(text.slice(start, end).trim()).size > MOST_KEPT)
        throw new InputError(`${pattern} matches more than ${MOST_KEPT} phrases of one text.`);
    }
    return [...phrases];
  });
}
