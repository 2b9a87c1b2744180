import { expect, test } from "vitest";
import { noDropout } from "../../src/backend/ops.js";
import { klPenalty, sentenceLoss } from "../../src/models/losses.js";
import { gaussianKl } from "../../src/nn/gaussian.js";
import { sinusoids } from "../../src/nn/transformer.js";
import {
  contextOf,
  engine,
  floats,
  largestGap,
  sentences,
  tinyTrainer,
  valuesOf,
} from "../support/models.js";

const { model } = (await tinyTrainer("tcvae")).trainer;
const WIDTH = 32;

/** What the two passes give for the first row. */
function read(sources, targets) {
  return engine.scope(() => {
    const source = sentences(sources);
    const { prior, posterior, targetStates } = model.readPair(
      source,
      sentences(targets),
      source.shape[1],
      noDropout,
    );
    const first = (tensor) => valuesOf(tensor.slice(0, 0, 1));
    return {
      prior: [...first(prior.mean), ...first(prior.logVariance)],
      posterior: first(posterior.mean),
      states: first(targetStates),
    };
  });
}

test("the target reaches the posterior and never the prior", () => {
  const [one, other] = [read([[9, 8, 7]], [[10, 11, 12]]), read([[9, 8, 7]], [[20, 21, 22]])];
  expect(one.prior).toEqual(other.prior);
  expect(largestGap(one.posterior, other.posterior)).toBeGreaterThan(1e-3);
});

test("a target token reaches its own position and later ones only", () => {
  const [one, other] = [
    read([[9, 8, 7]], [[10, 11, 12, 13]]),
    read([[9, 8, 7]], [[10, 11, 30, 13]]),
  ];
  expect(one.states.slice(0, 3 * WIDTH)).toEqual(other.states.slice(0, 3 * WIDTH));
  expect(largestGap(one.states.slice(4 * WIDTH), other.states.slice(4 * WIDTH))).toBeGreaterThan(
    1e-4,
  );
});

test("padding on either side reaches neither pass", () => {
  const alone = read([[9, 8]], [[10, 11]]);
  const padded = read(
    [
      [9, 8],
      [5, 6, 7, 8, 9],
    ],
    [
      [10, 11],
      [12, 13, 14, 15],
    ],
  );
  expect(largestGap(alone.prior, padded.prior)).toBeLessThan(1e-5);
  expect(largestGap(alone.posterior, padded.posterior)).toBeLessThan(1e-5);
  expect(largestGap(alone.states, padded.states.slice(0, 3 * WIDTH))).toBeLessThan(1e-5);
});

test("KL equals its formula", () =>
  engine.scope(() => {
    const gaussian = (mean, variance) => ({
      mean: floats(mean, [1, 2]),
      logVariance: floats(variance.map(Math.log), [1, 2]),
    });
    const q = gaussian([1, 0], [0.25, 1]);
    // ½ Σ (log σp² − log σq² + (σq² + (μq − μp)²) / σp² − 1)
    expect(gaussianKl(q, gaussian([0, 2], [1, 4])).item()).toBeCloseTo(
      0.5 * (Math.log(4) + 1.25 - 1 + Math.log(4) + 5 / 4 - 1),
      5,
    );
    expect(gaussianKl(q).item()).toBeCloseTo(0.5 * (Math.log(4) + 1.25 - 1), 5);
  }));

test.each([
  [5, 10, 0],
  [5, 40, 0.2 * 0.5 * 5],
  [5, 90, 0.2 * 5],
  [1, 90, 0.2 * 2],
])("a KL of %d at step %d costs %d", (kl, step, cost) =>
  engine.scope(() => {
    const settings = { klWeight: 0.2, klFrom: 20, klFullAt: "60%", klFloor: 2 };
    expect(klPenalty(floats([kl]), settings, contextOf({ step })).item()).toBeCloseTo(cost, 5);
  }),
);

test("a sentence's loss covers its tokens and end marker, and no padding", () =>
  engine.scope(() => {
    const { sum, tokens } = sentenceLoss(engine.ops, engine.ops.zeros([2, 3, 10]), {
      target: sentences([[4, 5], [6]]),
    });
    expect(valuesOf(tokens)).toEqual([3, 2]);
    expect(largestGap(valuesOf(sum), [3 * Math.log(10), 2 * Math.log(10)])).toBeLessThan(1e-5);
  }));

test("position 0 is all zeros, and the rest are scaled sinusoids", () => {
  const expected = [0, 0, 0, 0, Math.sin(1), Math.cos(1), Math.sin(0.01), Math.cos(0.01)].map(
    (value) => 3 * value,
  );
  expect(largestGap([...sinusoids(2, 4, 3).data], expected)).toBeLessThan(1e-6);
});
