import fc from "fast-check";
import { expect, test } from "vitest";
import { KvCache } from "../../src/backend/onnx/kv-cache.js";
import { arrange } from "../../src/generation/slots.js";

const SEEDED = { seed: 1, numRuns: 100 };
const picks = fc.array(fc.nat(9), { minLength: 1, maxLength: 8 });

test("every row gets a slot of its own, and no slot is read after it is written", () =>
  fc.assert(
    fc.property(picks, (old) => {
      const { kept, slots } = arrange(old);
      expect(slots.toSorted()).toEqual([...old.keys()]);
      expect(slots.map((slot) => kept[slot])).toEqual(old);
      for (const from of kept.filter((slot) => slot < kept.length)) expect(kept[from]).toBe(from);
    }),
    SEEDED,
  ));

test("a cache holds each row's own past and then zeros, however its rows are selected", () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(picks, fc.boolean(), fc.integer({ min: 1, max: 3 })), { maxLength: 12 }),
      (steps) => {
        const [heads, width] = [2, 2];
        const rows = new KvCache();
        let cache = { data: new Float32Array(0), shape: [3, heads, 0, width] };
        let expected = [0, 1, 2].map(() => [[], []]);
        let counter = 0;
        for (const [wanted, arranged, length] of steps) {
          const added = expected.map((row) =>
            row.map(() => Array.from({ length: length * width }, () => ++counter)),
          );
          const later = {
            data: Float32Array.from(added.flat(2)),
            shape: [added.length, heads, length, width],
          };
          const old = wanted.map((row) => row % expected.length);
          const kept = arranged ? arrange(old).kept : old;
          cache = rows.select(cache, kept, later);
          expected = kept.map((row) =>
            expected[row].map((run, head) => [...run, ...added[row][head]]),
          );
          const padded = expected
            .flat()
            .flatMap((run) => [...run, ...Array(cache.shape[2] * width - run.length).fill(0)]);
          expect([...cache.data]).toEqual(padded);
        }
      },
    ),
    SEEDED,
  ));

test("a cache with room stays in its buffer as rows end", () => {
  const rows = new KvCache();
  const column = (...values) => ({ data: Int32Array.from(values), shape: [values.length, 1] });
  const grown = rows.select(column(1, 2, 3), [0, 1, 2], column(4, 5, 6));
  const next = rows.select(grown, [2, 1], column(7, 8, 9));
  expect([...next.data]).toEqual([3, 6, 9, 0, 2, 5, 8, 0]);
  expect(next.data.buffer).toBe(grown.data.buffer);
});
