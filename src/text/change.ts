import { plainWords } from "./words.js";

/** Word-level edit distance over the longer length, ignoring case and punctuation: 0 for a copy, 1 at most. */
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

/** The share of the first text's pairs of neighbouring words that the second lacks. */
export function unsharedPairs(first: string, second: string): number {
  const [own, others] = [first, second]
    .map(plainWords)
    .map((words) => words.slice(1).map((word, at) => `${words[at]} ${word}`));
  return own.length === 0 ? 1 : own.filter((pair) => !others.includes(pair)).length / own.length;
}
