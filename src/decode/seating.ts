import type { Seating } from "../nn/attention.js";
import type { HostArray } from "../tensor/ops.js";

/** A product with one row takes another path through the matrix kernel, and would differ in its last bit. */
const FEWEST_SEATS = 2;

/** Seats the `length` queries of each row with the others of its source. An empty seat repeats the first query. */
export function seatingOf(sourceOfRow: number[], sources: number, length: number): Record<keyof Seating, HostArray> {
  const seated: number[][] = Array.from({ length: sources }, () => []);
  for (let query = 0; query < sourceOfRow.length * length; query++)
    seated[sourceOfRow[Math.floor(query / length)]].push(query);
  const perSource = Math.max(FEWEST_SEATS, ...seated.map((own) => own.length));
  const queries = new Int32Array(sources * perSource);
  const seats = new Int32Array(sourceOfRow.length * length);
  for (const [source, own] of seated.entries()) {
    queries.set(own, source * perSource);
    for (const [seat, query] of own.entries()) seats[query] = source * perSource + seat;
  }
  return {
    queries: { data: queries, shape: [sources, perSource] },
    seats: { data: seats, shape: [sourceOfRow.length, length] },
  };
}
