import type { HostArray } from "../backend/ops.js";

/** A one-row matmul takes another kernel path, whose result differs in the last bit. */
const FEWEST_PER_SOURCE = 2;

/** `QueriesBySource` under the step graph's input names. Short groups are padded with query 0. */
export function queriesBySource(
  sourceOfRow: number[],
  sources: number,
  length: number,
): Record<"queries" | "seats", HostArray> {
  const groups: number[][] = Array.from({ length: sources }, () => []);
  const inverse = new Int32Array(sourceOfRow.length * length);
  for (const query of inverse.keys()) groups[sourceOfRow[Math.floor(query / length)]].push(query);
  const perSource = Math.max(FEWEST_PER_SOURCE, ...groups.map((group) => group.length));
  const queries = new Int32Array(sources * perSource);
  for (const [source, group] of groups.entries()) {
    queries.set(group, source * perSource);
    for (const [index, query] of group.entries()) inverse[query] = source * perSource + index;
  }
  return {
    queries: { data: queries, shape: [sources, perSource] },
    seats: { data: inverse, shape: [sourceOfRow.length, length] },
  };
}
