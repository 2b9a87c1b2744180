import { describe, expect, test } from "vitest";
import { Random } from "../../src/backend/random.js";
import { sentenceLevelLoss, wordLevelLoss } from "../../src/models/scsved/consistency.js";
import { scsved } from "../../src/models/scsved/index.js";
import { relax } from "../../src/models/scsved/relaxation.js";
import { Seq2SeqEncodedSource } from "../../src/models/scsved/seq2seq-backbone.js";
import { END } from "../../src/tokenizer/tokens.js";
import {
  batchOf,
  contextOf,
  engine,
  floats,
  largestGap,
  sentences,
  tinyTrainer,
  valuesOf,
  withGradients,
} from "../support/models.js";

const { ops } = engine;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const rowsOf = (tensor) => {
  const values = valuesOf(tensor);
  const width = tensor.shape.at(-1);
  return Array.from({ length: values.length / width }, (_, row) =>
    values.slice(row * width, (row + 1) * width),
  );
};
const crossEntropy = (logits, label) =>
  Math.log(logits.reduce((sum, value) => sum + Math.exp(value), 0)) - logits[label];

async function setUp(changes = {}, name = "scsved") {
  const { trainer, recipe, pairs } = await tinyTrainer(name, changes);
  const updates = (context = contextOf()) => [
    ...scsved.objective(trainer.model, recipe.loss)(batchOf(pairs), context),
  ];
  const named = [...trainer.runner.tree.named()];
  const shardOf = (tensor) => named.find(([, own]) => own === tensor)[0].split(".")[0];
  const partsOf = (tensors) => [...new Set(tensors.map(shardOf))].sort();
  /** The parts that get a gradient other than zero from a loss. */
  const reachedBy = (loss) => {
    const all = named.map(([, tensor]) => tensor);
    const gradients = engine.gradients(loss, all);
    return partsOf(
      all.filter((_, index) => gradients[index] && valuesOf(gradients[index]).some(Boolean)),
    );
  };
  return { trainer, model: trainer.model, recipe, pairs, updates, partsOf, reachedBy };
}

/** The mean cross-entropy of a pair classifier, worked out in plain numbers from [u; v; |u − v|; u ⊙ v]. */
function classifierLoss(classifier, firsts, seconds, label) {
  const [weight, bias] = classifier.tree.tensors();
  return mean(
    firsts.map((u, row) => {
      const v = seconds[row];
      const features = [
        ...u,
        ...v,
        ...u.map((value, at) => Math.abs(value - v[at])),
        ...u.map((value, at) => value * v[at]),
      ];
      const logits = rowsOf(weight).map((own, at) =>
        own.reduce((sum, value, column) => sum + value * features[column], valuesOf(bias)[at]),
      );
      return crossEntropy(logits, label);
    }),
  );
}

const rotated = (rows) => [rows.at(-1), ...rows.slice(0, -1)];
const pairLossOf = (classifier, x, y) =>
  classifierLoss(classifier, x, y, 1) + classifierLoss(classifier, rotated(x), y, 0);

describe("each loss equals its formula", async () => {
  const { model, pairs, updates } = await setUp({
    "loss.klFloor": 0,
    "loss.klWeight": 0.2,
    "loss.sentenceLevelWeight": 0.7,
  });
  const { table } = model.seq2seq.words;
  const encodings = (encoder) =>
    ["source", "target"].map((side) => rowsOf(encoder.ofTokens(table, batchOf(pairs)[side])));

  test("the adversary's, and fooling it", () =>
    engine.scope(() => {
      const [adversary, , generator] = updates();
      const [x, y] = encodings(model.form.syntax.encoder);
      expect(adversary.total.item()).toBeCloseTo(0.5 * pairLossOf(model.form.adversary, x, y), 5);
      expect(generator.terms.fool.item()).toBeCloseTo(
        classifierLoss(model.form.adversary, x, y, 0),
        5,
      );
    }));

  test("the discriminator's", () =>
    engine.scope(() => {
      const expected = pairLossOf(
        model.discriminator.classifier,
        ...encodings(model.discriminator.encoder),
      );
      expect(updates()[1].total.item()).toBeCloseTo(0.5 * expected, 5);
    }));

  test("KL against the standard normal, and the total", () =>
    engine.scope(() => {
      const { total, terms } = updates()[2];
      const { syntax } = model.form;
      const posterior = syntax.posterior.forward(
        syntax.encoder.ofTokens(table, batchOf(pairs).target),
      );
      const logVariances = valuesOf(posterior.logVariance);
      const kl = valuesOf(posterior.mean).map(
        (mu, at) => 0.5 * (Math.exp(logVariances[at]) + mu ** 2 - logVariances[at] - 1),
      );
      expect(terms.kl.item()).toBeCloseTo(mean(kl) * model.noiseWidth, 5);
      const weights = { reconstruction: 1, kl: 0.2, fool: 0.5, wordLevel: 0.5, sentenceLevel: 0.7 };
      expect(total.item()).toBeCloseTo(
        Object.entries(weights).reduce(
          (sum, [name, weight]) => sum + weight * terms[name].item(),
          0,
        ),
        4,
      );
    }));

  test("reconstruction, a mean within each sentence and then over them", async () => {
    const plain = await setUp({}, "seq2seq-att");
    engine.scope(() => {
      const { seq2seq } = plain.model;
      const ofSentence = (pair) => {
        const { source, target } = batchOf([pair]);
        const logits = rowsOf(
          new Seq2SeqEncodedSource(seq2seq, seq2seq.encode(source), 0, contextOf()).teacherForced(
            target,
          ),
        );
        return mean([...pair.target, END].map((token, step) => crossEntropy(logits[step], token)));
      };
      expect(plain.updates()[0].total.item()).toBeCloseTo(mean(plain.pairs.map(ofSentence)), 4);
    });
  });

  describe("the consistency losses, on a backbone that is sure of what it writes", () => {
    const SETTINGS = { temperature: 0.5, straightThrough: true };
    const size = table.shape[0];
    const certain = (tokens) =>
      floats(
        tokens.flatMap((token) => Array.from({ length: size }, (_, id) => (id === token ? 99 : 0))),
        [1, tokens.length, size],
      );
    const { encoder, classifier } = model.discriminator;
    const encode = (tokens) => encoder.ofTokens(table, sentences([tokens]));
    const input = (encoded) => ({
      encoded,
      target: sentences([[10, 11, 12]]),
      discriminator: model.discriminator,
      table,
      sourceEncoding: encode([7, 8]),
    });
    const expected = (tokens) =>
      classifierLoss(classifier, rowsOf(encode(tokens)), rowsOf(encode([7, 8])), 1);

    test.each([
      [0.3, [10, 21, 12]],
      [0.65, [20, 21, 12]],
      [0, [10, 11, 12]],
    ])("word level, replacing at the rate %d", (replaceRate, mixed) =>
      engine.scope(() => {
        const context = contextOf();
        context.noise.uniform = (shape) =>
          shape.length === 2 ? floats([0.4, 0.9, 0.1, 0.2], shape) : ops.zeros(shape).add(0.5);
        const loss = wordLevelLoss(
          input({ teacherForced: () => certain([20, 21, 22, 23]) }),
          { ...SETTINGS, replaceRate },
          context,
        );
        expect(loss.item()).toBeCloseTo(expected(mixed), 6);
      }),
    );

    test("sentence level, which stops at the first end marker", () =>
      engine.scope(() => {
        const written = [20, 21, END, 22, END, 23, 24];
        const freeRun = (steps, _, pick) =>
          written.slice(0, steps).map((token) => pick(certain([token])));
        expect(sentenceLevelLoss(input({ freeRun }), SETTINGS, contextOf()).item()).toBeCloseTo(
          expected([20, 21]),
          6,
        );
      }));
  });

  test("Gumbel-softmax is soft, or one-hot with the same gradient", () => {
    const run = (straightThrough) =>
      withGradients(() => {
        const logits = engine.trainable(floats([1, 0], [1, 2]));
        const noise = { gumbel: () => floats([0, 2], [1, 2]) };
        const embedded = relax(logits, { temperature: 0.5, straightThrough }, { ops, noise }).embed(
          floats([10, 20], [2, 1]),
        );
        return {
          value: embedded.item(),
          gradient: valuesOf(engine.gradients(ops.mean(embedded), [logits])[0]),
        };
      });
    const p = 1 / (1 + Math.exp(-2));
    expect(run(false).value).toBeCloseTo(10 + 10 * p, 4);
    expect(run(true).value).toBe(20);
    for (const hard of [false, true])
      expect(largestGap(run(hard).gradient, [-20 * p * (1 - p), 20 * p * (1 - p)])).toBeLessThan(
        1e-4,
      );
  });
});

describe("each objective changes only its own parameters", () => {
  const GENERATOR = ["seq2seq", "syntactic", "words"];

  test.each([
    ["in the first phase", {}, false, [["adversary"], GENERATOR]],
    ["in the second", {}, true, [["adversary"], ["discriminator"], GENERATOR]],
    [
      "with a joint discriminator",
      { "loss.jointDiscriminator": true },
      true,
      [["adversary"], ["discriminator", ...GENERATOR]],
    ],
  ])("%s", async (_, changes, refining, expected) => {
    const { trainer, pairs, updates, partsOf } = await setUp(changes);
    expect(
      engine.scope(() =>
        updates(contextOf({ refining })).map(({ parameters }) => partsOf(parameters)),
      ),
    ).toEqual(expected);
    const before = trainer.runner.weights();
    trainer.trainStep(
      pairs,
      { step: 0, phaseStep: 1, plannedSteps: 1, phaseLength: 1, refining },
      0.01,
    );
    const moved = [...trainer.runner.tree.named()].filter(
      ([name, tensor]) => largestGap(valuesOf(tensor), [...before.get(name).data]) > 0,
    );
    expect(partsOf(moved.map(([, tensor]) => tensor))).toEqual(expected.flat().sort());
  });

  test.each([
    [0, "adversary", ["adversary"]],
    [1, "discriminator", ["discriminator"]],
    [2, "fool", ["adversary", "syntactic", "words"]],
    [2, "wordLevel", ["discriminator", "seq2seq", "words"]],
    [2, "sentenceLevel", ["discriminator", "seq2seq", "words"]],
  ])("the gradient of update %d's term %s reaches %j", async (update, term, parts) => {
    const { updates, reachedBy } = await setUp();
    expect(withGradients(() => reachedBy(updates()[update].terms[term]))).toEqual(parts);
  });
});

test.each([
  [{}, "adversary discriminator fool kl reconstruction sentenceLevel wordLevel"],
  [{ "loss.sentenceLevelWeight": 0 }, "adversary discriminator fool kl reconstruction wordLevel"],
  [{ "loss.wordLevelWeight": 0 }, "adversary discriminator fool kl reconstruction sentenceLevel"],
  [{ "loss.adversaryWeight": 0, "model.discriminator": null }, "kl reconstruction"],
  [{ "model.latentWidth": 0 }, "discriminator reconstruction sentenceLevel wordLevel"],
  [
    { "model.latentWidth": 0, "model.discriminator": null, "model.attention": false },
    "reconstruction",
  ],
])("the settings %j leave the terms %s", async (changes, expected) => {
  const { updates } = await setUp(changes);
  const terms = engine.scope(() => updates().flatMap(({ terms }) => Object.keys(terms)));
  expect(
    terms
      .filter((name) => !name.endsWith("Accuracy"))
      .sort()
      .join(" "),
  ).toBe(expected);
});

test("the discriminator first learns alone, and at its own rate", async () => {
  const { updates } = await setUp({
    "loss.discriminatorAloneUntil": "50%",
    "loss.discriminatorRateFactor": 7,
  });
  const at = (phaseStep) => engine.scope(() => updates(contextOf({ phaseStep, phaseLength: 10 })));
  expect(at(4).map(({ rateFactor }) => rateFactor)).toEqual([undefined, 7, undefined]);
  expect(at(4)[2].terms).not.toHaveProperty("wordLevel");
  expect(Object.keys(at(5)[2].terms)).toEqual(
    expect.arrayContaining(["wordLevel", "sentenceLevel"]),
  );
});

test("scheduled sampling reads the model's guesses in place of the gold tokens", async () => {
  const { seq2seq } = (await setUp({}, "seq2seq-att")).model;
  const logits = (rate, target) =>
    engine.scope(() =>
      valuesOf(
        new Seq2SeqEncodedSource(
          seq2seq,
          seq2seq.encode(sentences([[5, 6]])),
          rate,
          contextOf(),
        ).teacherForced(sentences([target])),
      ),
    );
  expect(logits(1, [7, 8])).toEqual(logits(1, [9, 10]));
  expect(logits(0, [7, 8])).not.toEqual(logits(0, [9, 10]));
});

test("dropout changes the reconstruction in training only", async () => {
  const lossOf = async (rate, training) => {
    const { updates } = await setUp({ "loss.dropout": rate }, "seq2seq-att");
    const noise = engine.noise(new Random("noise"), { dropout: training });
    return engine.scope(() => updates(contextOf({ noise })).at(-1).terms.reconstruction.item());
  };
  const plain = await lossOf(0, true);
  expect(await lossOf(0.5, false)).toBe(plain);
  expect(await lossOf(0.5, true)).not.toBeCloseTo(plain, 3);
});
