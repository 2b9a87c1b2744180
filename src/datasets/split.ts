import { Random } from "../backend/random.js";
import { InputError } from "../errors.js";
import { plainForm } from "../text/words.js";
import type { Group } from "./corpus.js";

export interface SplitSettings {
  valid: number;
  test: number;
  seed: number;
  /** `sentence` keeps rows that share a sentence together; `row` is as Chen et al. (2020). */
  by: "sentence" | "row";
}

export type Split = Record<"train" | "valid" | "test", Group[]>;

/** Connected components of rows that share a sentence, ignoring case and punctuation. */
function connected(groups: Group[]): Group[][] {
  const parents = groups.map((_, row) => row);
  const rootOf = (start: number): number => {
    let row = start;
    while (parents[row] !== row) {
      parents[row] = parents[parents[row]];
      row = parents[row];
    }
    return row;
  };
  const firstRows = new Map<string, number>();
  for (const [row, { sentences }] of groups.entries()) {
    for (const form of sentences.map(plainForm)) {
      const first = firstRows.get(form) ?? row;
      firstRows.set(form, first);
      parents[rootOf(row)] = rootOf(first);
    }
  }
  const sets: Group[][] = groups.map(() => []);
  for (const [row, group] of groups.entries()) sets[rootOf(row)].push(group);
  return sets.filter((set) => set.length > 0);
}

/** Picks a random source for a group of three or more. A pair is unchanged. */
function withRandomSource(group: Group, random: Random): Group {
  if (group.sentences.length === 2) return group;
  const first = random.below(group.sentences.length);
  return { ...group, sentences: [group.sentences[first], ...group.sentences.toSpliced(first, 1)] };
}

/** `valid` and `test` never exceed their sizes, and fall short only if no component fits. */
export function splitCorpus(groups: Group[], { valid, test, seed, by }: SplitSettings): Split {
  if (valid + test >= groups.length) {
    throw new InputError(
      `--valid ${valid} and --test ${test} leave none of the ${groups.length} rows for training.`,
    );
  }
  const random = new Random(seed, "split");
  const sets =
    by === "sentence"
      ? connected(groups)
      : groups.map((group) => [withRandomSource(group, random)]);
  const split: Split = { train: [], valid: [], test: [] };
  for (const set of random.shuffled(sets)) {
    const fits = (part: Group[], size: number): boolean => part.length + set.length <= size;
    const part = fits(split.test, test)
      ? split.test
      : fits(split.valid, valid)
        ? split.valid
        : split.train;
    for (const group of set) part.push(group);
  }
  // Shuffled again, so that the first rows of a split are a random sample of it.
  return {
    train: random.shuffled(split.train),
    valid: random.shuffled(split.valid),
    test: random.shuffled(split.test),
  };
}

/** The row of JSON Lines that reads back as this group. */
export function toRow({ id, sentences }: Group): object {
  return sentences.length === 2
    ? { id, source: sentences[0], target: sentences[1] }
    : { id, sentences };
}
