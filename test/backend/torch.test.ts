import { describe, expect, test } from "vitest";
import { sizeOf } from "../../src/backend/ops.js";
import { Random } from "../../src/backend/random.js";
import { Adam } from "../../src/backend/torch/adam.js";
import { engine, floats, largestGap, valuesOf, withGradients } from "../support/models.js";

const { ops } = engine;
const ints = (values, shape = [values.length]) =>
  ops.constant({ data: Int32Array.from(values), shape });

describe("gradients agree with finite differences", () => {
  test.each([
    ["arithmetic", [[2, 3], [3]], (a, b) => a.add(b).mul(a).sub(b).div(b.exp().add(1))],
    ["nonlinearities", [[2, 3]], (a) => a.tanh().add(a.sigmoid()).add(a.relu()).add(a.abs())],
    ["softmax", [[2, 4]], (a) => a.softmax().add(a.logSoftmax())],
    [
      "matmul",
      [
        [2, 2, 3],
        [2, 3, 2],
      ],
      (a, b) => a.matmul(b),
    ],
    [
      "shapes",
      [[2, 4]],
      (a) =>
        ops
          .concat(a.split(2).reverse(), 0)
          .reshape([0, 1, -1])
          .permute([2, 0, 1])
          .slice(1, 1, -1)
          .sum(0),
    ],
    ["linear", [[2, 3], [4, 3], [4]], (a, weight, bias) => ops.linear(a, weight, bias)],
    ["embedding", [[4, 2]], (table) => ops.embedding(table, ints([3, 0, 3]))],
    ["layer norm", [[2, 4], [4], [4]], (a, gain, bias) => ops.layerNorm(a, gain, bias)],
    [
      "lstm",
      [[2, 3, 2], [8, 2], [8, 2], [8]],
      (a, input, hidden, bias) => ops.lstm(a, { width: 2, input, hidden, bias }),
    ],
    ["reverse", [[2, 3, 2]], (a) => ops.reverse(a, floats([3, 2]))],
    ["cross-entropy", [[2, 5]], (a) => ops.crossEntropy(a, ints([4, 1]))],
  ])("%s", (name, shapes, compute) =>
    withGradients(() => {
      const random = new Random(name);
      const start = shapes.map((shape) => random.normals(sizeOf(shape)));
      const lossAt = (values) => {
        const inputs = values.map((own, index) => engine.trainable(floats(own, shapes[index])));
        const output = compute(...inputs);
        const weights = floats(new Random("weights").normals(sizeOf(output.shape)), output.shape);
        return { inputs, loss: ops.mean(output.mul(weights)) };
      };
      const { inputs, loss } = lossAt(start);
      for (const [input, gradient] of engine.gradients(loss, inputs).entries()) {
        const nudged = (index, by) =>
          lossAt(start.with(input, start[input].with(index, start[input][index] + by))).loss.item();
        const estimate = [...start[input].keys()].map(
          (index) => (nudged(index, 2e-3) - nudged(index, -2e-3)) / 4e-3,
        );
        expect(largestGap(valuesOf(gradient), estimate)).toBeLessThan(1e-3);
      }
    }),
  );
});

describe("scopes", () => {
  test("free their tensors even on an exception, and a freed tensor throws", () => {
    const before = engine.liveTensors;
    let escaped: unknown;
    expect(() =>
      engine.scope(() => {
        escaped = floats([1, 2]).mul(2);
        throw new Error("on purpose");
      }),
    ).toThrow("on purpose");
    expect(engine.liveTensors).toBe(before);
    expect(() => escaped.add(1)).toThrow("freed");
  });

  test("let a kept tensor live", () => {
    const kept = engine.scope(() => floats([1, 2]).mul(2).keep());
    expect(valuesOf(kept)).toEqual([2, 4]);
    kept.dispose();
  });
});

test.each([
  [
    "a product",
    () => floats([1, 2, 3], [1, 3]).matmul(floats([1, 2], [2, 1])),
    /cannot be multiplied/,
  ],
  ["a sum", () => floats([1, 2, 3]).add(floats([1, 2])), /must match/],
  ["an upload", () => floats([1, 2, 3], [2, 2]), /invalid for input of size 3/],
  ["an id past the table", () => ops.embedding(floats([1, 2], [2, 1]), ints([2])), /out of range/],
  ["an axis", () => floats([1]).sum(3), /out of range/],
  [
    "an LSTM",
    () =>
      ops.lstm(floats([1], [1, 1, 1]), {
        width: 9,
        input: floats([1]),
        hidden: floats([1]),
        bias: floats([1]),
      }),
    /do not fit/,
  ],
  ["an item", () => floats([1, 2]).item(), /not one number/],
])("a wrong shape in %s is a JavaScript error", (_, work, message) => {
  expect(() => engine.scope(work)).toThrow(message);
});

test("Adam follows its formula, with clipping, decay and a transposed gradient", () =>
  withGradients(() => {
    const settings = { beta1: 0.9, beta2: 0.99, epsilon: 1e-3, weightDecay: 0.1, clip: 1 };
    let expected = [1, -2, 3, 0.5];
    const weight = engine.trainable(floats(expected, [2, 2]));
    const adam = new Adam(engine, new Map([["weight", weight]]), settings);
    const [first, second] = [
      [0, 0, 0, 0],
      [0, 0, 0, 0],
    ];
    for (let step = 1; step <= 3; step++) {
      const transposed = weight.permute([1, 0]);
      const norm = adam.step(ops.mean(transposed.mul(transposed)), [weight], 0.1);
      const gradient = expected.map((value) => value / 2);
      expect(norm).toBeCloseTo(Math.hypot(...gradient), 5);
      expected = expected.map((value, index) => {
        const clipped = gradient[index] / Math.max(1, norm);
        first[index] = 0.9 * first[index] + 0.1 * clipped;
        second[index] = 0.99 * second[index] + 0.01 * clipped ** 2;
        const move =
          first[index] / (1 - 0.9 ** step) / (Math.sqrt(second[index] / (1 - 0.99 ** step)) + 1e-3);
        return value * (1 - 0.1 * 0.1) - 0.1 * move;
      });
      expect(largestGap(valuesOf(weight), expected)).toBeLessThan(1e-5);
    }
    adam.dispose();
  }));

test("Gumbel noise has the mean and spread of its distribution", () =>
  engine.scope(() => {
    const draws = valuesOf(engine.noise(new Random(1), { dropout: false }).gumbel([50_000]));
    const mean = draws.reduce((sum, value) => sum + value) / draws.length;
    expect(mean).toBeCloseTo(0.5772, 1);
    expect(draws.reduce((sum, value) => sum + (value - mean) ** 2, 0) / draws.length).toBeCloseTo(
      Math.PI ** 2 / 6,
      1,
    );
  }));
