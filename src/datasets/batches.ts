import type { Random } from "../backend/random.js";
import type { Packing } from "../models/model.js";

/** The token ids of each sentence of a group. */
export type EncodedGroup = number[][];

export interface Pair {
  source: number[];
  target: number[];
  /** As `Batch.labels`. */
  labels?: [meaning: number, fluency: number];
  /** As `Batch.annotation`. */
  annotation?: number[];
  /** As `Batch.packing`. */
  packing?: Packing<number[]>;
}

/** `forward` uses a group's first sentence as the source; `random` redraws it every epoch. */
export type Direction = "forward" | "random";

/** A group gives one pair for each sentence other than its source. */
export function countPairs(groups: unknown[][]): number {
  return groups.reduce((count, group) => count + group.length - 1, 0);
}

/** One epoch's pairs. */
export function pairsOf(groups: EncodedGroup[], direction: Direction, random: Random): Pair[] {
  return groups.flatMap((group) => {
    const first = direction === "random" ? random.below(group.length) : 0;
    return group
      .filter((_, index) => index !== first)
      .map((target) => ({ source: group[first], target }));
  });
}

/** Batches of pairs with like lengths, so that little work is spent on padding, in random order. */
export function batchesOf(pairs: Pair[], size: number, random: Random): Pair[][] {
  // Alternate the target order, so a batch spanning two source lengths has similar targets.
  const sorted = random
    .shuffled(pairs)
    .sort(
      (a, b) =>
        a.source.length - b.source.length ||
        (a.target.length - b.target.length) * (-1) ** a.source.length,
    );
  const batches = Array.from({ length: Math.ceil(sorted.length / size) }, (_, index) =>
    sorted.slice(index * size, (index + 1) * size),
  );
  return random.shuffled(batches);
}
