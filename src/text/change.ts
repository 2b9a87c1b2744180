import { plainWords } from "./words.js";

/** Word-level edit distance over the longer length, ignoring case and punctuation: 0 for a copy, 1 at most. */
export function changeBetween(first: string, second: string): number {
  const [from, to] = [plainWords(first), plainWords(second)];
  let distances = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (const [row, word] of from.entries()) {
    const next = [row + 1];
    for (const [column, other] of to.entries()) {
      next.push(Math.min(distances[column] + Number(word !== other), distances[column + 1] + 1, next[column] + 1));
    }
    distances = next;
  }
  return distances[to.length] / Math.max(1, from.length, to.length);
}
