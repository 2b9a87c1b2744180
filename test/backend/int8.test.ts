import { expect, test } from "vitest";
import { Random } from "../../src/backend/random.js";
import { dequantise, quantise, quantiseByColumns } from "../../src/backend/weights.js";
import { int8Model } from "../../src/io/int8.js";
import { decodeSafetensors, encodeSafetensors } from "../../src/io/safetensors.js";

const [ROWS, WIDTH] = [200, 16];
const random = new Random("table");
/** As in T5's word table, column 0 has a large mean and little spread. Column 1 has none. */
const table = {
  shape: [ROWS, WIDTH],
  data: Float32Array.from(
    { length: ROWS * WIDTH },
    (_, at) => [12 + random.uniform(), 3][at % WIDTH] ?? 150 * (random.uniform() - 0.5),
  ),
};
const largestError = (weight, column) =>
  Math.max(
    ...dequantise(weight).data.map((value, at) =>
      at % WIDTH === column ? Math.abs(value - table.data[at]) : 0,
    ),
  );

test("standardising keeps a narrow column that a row's levels would round away", () => {
  expect(largestError(quantise(table), 0)).toBeGreaterThan(0.4);
  expect(largestError(quantiseByColumns(table), 0)).toBeLessThan(0.01);
  expect(largestError(quantiseByColumns(table), 1)).toBe(0);
  expect(largestError(quantiseByColumns(table), 2)).toBeLessThan(1);
});

test("a standardised matrix is read back as it was written", () => {
  const weights = new Map([["table", quantiseByColumns(table)]]);
  expect(decodeSafetensors(encodeSafetensors({ weights, metadata: {} })).weights).toEqual(weights);
});

test("only a tied word table is standardised, and never one that is in int8 already", () => {
  const quantisationOf = (tied, weight) =>
    int8Model({
      manifest: { settings: { t5: { tied } } },
      weights: new Map([["t5.words.table", weight]]),
    }).manifest.quantisation;
  expect(quantisationOf(true, table)).toBe("int8-rows-7bit-standardised");
  expect(quantisationOf(false, table)).toBe("int8-rows-7bit");
  expect(quantisationOf(true, quantise(table))).toBe("int8-rows-7bit");
});
