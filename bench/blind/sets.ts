// The sets of the blind test, with their results and labels.
import { type Origin, sourceOf } from "../../scripts/own-data.js";
import { packagePath } from "../../src/io/paths.js";
import { rowsIn } from "../measure.js";
import type { Label } from "./figures.js";

/** A source, each system's results for it, and the two labellers' labels of those. */
export type Row = Origin & {
  kind: string;
  results: Record<string, string[]>;
  first: Record<string, Label>;
  second: Record<string, Label>;
};

export const SETS = packagePath("bench/blind/sets");
export const pathOf = (set: string): string => `${SETS}/${set}.jsonl`;

export async function openSet(
  data: string,
  set: string,
): Promise<{ rows: Row[]; sources: string[] }> {
  const rows = await rowsIn<Row>(pathOf(set));
  return { rows, sources: await Promise.all(rows.map((row) => sourceOf(data, row))) };
}
