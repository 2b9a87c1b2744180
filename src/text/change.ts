import { plainWords } from "./words.js";

/** Word edit distance over the longer length, from 0 to 1, ignoring case and punctuation. */
export function changeBetween(first: string, second: string): number {
  const [from, to] = [plainWords(first), plainWords(second)];
  let distances = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (const [row, word] of from.entries()) {
    const next = [row + 1];
    for (const [column, other] of to.entries()) {
      next.push(
        Math.min(
          distances[column] + Number(word !== other),
          distances[column + 1] + 1,
          next[column] + 1,
        ),
      );
    }
    distances = next;
  }
  return distances[to.length] / Math.max(1, from.length, to.length);
}

/** Past this many words, the edit distance of a whole text is too slow. */
const EXACT_CHANGE_WORDS = 1000;

/** `changeBetween`, or for long texts the summed edits of `parts` over the longer length. */
export function changeOverParts(first: string, second: string, parts: [string, string][]): number {
  const longer = (...texts: string[]): number =>
    Math.max(...texts.map((text) => plainWords(text).length));
  const words = longer(first, second);
  if (words <= EXACT_CHANGE_WORDS) return changeBetween(first, second);
  const edits = parts.map(([from, to]) =>
    from === to ? 0 : changeBetween(from, to) * longer(from, to),
  );
  return Math.min(1, edits.reduce((sum, count) => sum + count, 0) / words);
}
