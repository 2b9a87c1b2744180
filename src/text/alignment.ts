// Sentence alignment after Gale and Church (1993), scored by shared words instead of lengths.
import { stemmer } from "stemmer";
import { contentWords } from "./english.js";

/** Sentences that correspond. One side is empty where a sentence was dropped or added. */
export interface Bead {
  source: string[];
  target: string[];
}

/** How many sentences of each side a bead may hold. */
const SHAPES = [
  [1, 1],
  [2, 1],
  [1, 2],
  [3, 1],
  [1, 3],
  [1, 0],
  [0, 1],
];
/** How many sentences an alignment may stray from the diagonal, which keeps its cost linear. */
const BAND = 20;
/** Makes two sentences that share no word a pair, and not one dropped and one added. */
const PAIRING_BONUS = 0.1;

function dice(first: string[], second: string[]): number {
  const [own, others] = [new Set(first), new Set(second)];
  const shared = [...own].filter((word) => others.has(word)).length;
  return (2 * shared) / Math.max(1, own.size + others.size);
}

function scoreOf(source: string[][], target: string[][]): number {
  if (source.length === 0 || target.length === 0) return 0;
  // A sentence counts as merged with its neighbour only if some word of it is on the other side.
  const [parts, whole] = source.length > 1 ? [source, target[0]] : [target, source[0]];
  if (parts.length > 1 && parts.some((part) => part.length > 0 && dice(part, whole) === 0))
    return -Infinity;
  return dice(source.flat(), target.flat()) + PAIRING_BONUS;
}

export function alignSentences(source: string[], target: string[]): Bead[] {
  const [from, to] = [source, target].map((side) =>
    side.map((text) => contentWords(text).map(stemmer)),
  );
  const slope = target.length / Math.max(1, source.length);
  const reach = BAND + Math.ceil(slope);
  // best[i] has, for each j near the diagonal, the best alignment of the first i and j sentences.
  const best: Map<number, { score: number; shape: number[] }>[] = [];
  for (let i = 0; i <= source.length; i++) {
    best.push(new Map(i === 0 ? [[0, { score: 0, shape: [] }]] : []));
    const centre = Math.round(i * slope);
    for (let j = Math.max(0, centre - reach); j <= Math.min(target.length, centre + reach); j++) {
      for (const shape of SHAPES) {
        const [top, left] = [i - shape[0], j - shape[1]];
        const before = best[top]?.get(left);
        if (!before) continue;
        const score = before.score + scoreOf(from.slice(top, i), to.slice(left, j));
        if (score > (best[i].get(j)?.score ?? -Infinity)) best[i].set(j, { score, shape });
      }
    }
  }
  const beads: Bead[] = [];
  for (let [i, j] = [source.length, target.length]; i > 0 || j > 0; ) {
    const [rows, columns] = best[i].get(j)?.shape ?? [];
    beads.push({ source: source.slice(i - rows, i), target: target.slice(j - columns, j) });
    [i, j] = [i - rows, j - columns];
  }
  return beads.reverse();
}
