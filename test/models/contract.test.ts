// What every built-in recipe must satisfy on every engine.
import { beforeAll, describe, expect, test } from "vitest";
import { OnnxRunner } from "../../src/backend/onnx/runner.js";
import { noDropout } from "../../src/backend/ops.js";
import { Random } from "../../src/backend/random.js";
import { storedWeights, TorchRunner } from "../../src/backend/torch/runner.js";
import { int8Model } from "../../src/io/int8.js";
import { loadRuntime, loadWasmRuntime } from "../../src/io/runtime.js";
import { decodeSafetensors, encodeSafetensors } from "../../src/io/safetensors.js";
import { generatorOf } from "../../src/io/stored-model.js";
import { architectureNamed } from "../../src/models/architectures.js";
import { Seq2SeqEncodedSource } from "../../src/models/scsved/seq2seq-backbone.js";
import { T5EncodedSource } from "../../src/models/t5/backbone.js";
import { sample } from "../../src/nn/gaussian.js";
import { mean } from "../../src/numbers.js";
import { plainForm } from "../../src/text/words.js";
import { START } from "../../src/tokenizer/tokens.js";
import { builtInRecipes, loadRecipe } from "../../src/train/recipe.js";
import {
  batchOf,
  contextOf,
  engine,
  floats,
  largestGap,
  PAIRS,
  tinyTrainer,
  valuesOf,
  withGradients,
} from "../support/models.js";

/** The logits that training computes for a whole target at once, with the latent drawn from the prior. */
const FULL_LOGITS = {
  conditioned: (model, { source, target }, noise) =>
    model.decoder.teacherForced(target, model.conditioningOf(model.read(source), noise)),
  lbow(model, { source, target }) {
    const { memory, cache } = model.read(source, noDropout);
    return model.teacherForced(memory, cache, target, engine.ops, noDropout);
  },
  pointer: (model, { source, target }) =>
    model.mixed(model.teacherForced(source, target, noDropout), model.encode(source).memory),
  "tcvae-var-attention"(model, { source, target }, noise) {
    const { prior, sourceStates, targetStates } = model.tcvae.readPair(
      source,
      target,
      source.shape[1],
      noDropout,
    );
    const [, length] = targetStates.shape;
    const spread = model.signs.slice(0, 0, length).mul(noise.slice(1, 4));
    const context = sample(
      model.contextOf(targetStates, { states: sourceStates, bias: 0 }),
      spread,
    );
    return model.logits(targetStates, sample(prior, noise.slice(1, 0, 4)), context);
  },
  tcvae(model, { source, target }, noise) {
    const { prior, targetStates } = model.readPair(source, target, source.shape[1], noDropout);
    return model.logits(targetStates, sample(prior, noise));
  },
  scsved: ({ seq2seq }, { source, target }, noise) =>
    new Seq2SeqEncodedSource(seq2seq, seq2seq.encode(source), 0, contextOf()).teacherForced(
      target,
      noise,
    ),
  t5(model, { source, target, packing: { positions, ...controls } }) {
    const { t5 } = model;
    const input = model.embed(target.slice(1, 0, -1), controls);
    const memory = t5.encode(source, noDropout);
    return t5.logits(t5.decode(memory, undefined, input, positions, noDropout).states);
  },
  "scsved-t5": (model, { source, target }, noise) =>
    new T5EncodedSource(
      model,
      model.t5.encode(source, noDropout),
      noDropout,
      engine.ops,
    ).teacherForced(target, noise),
};

const int8 = (weights, manifest) => int8Model({ manifest, weights }).weights;
/** Each with the largest `relativeError` that its log-probabilities may have against float32's. */
const ENGINES = [
  ["libtorch", 1e-4, async (weights) => new TorchRunner(engine, storedWeights(weights))],
  ["ONNX Runtime in float", 1e-4, async (weights) => new OnnxRunner(await loadRuntime(), weights)],
  [
    "ONNX Runtime in int8",
    0.06,
    async (weights, manifest) => new OnnxRunner(await loadRuntime(), int8(weights, manifest)),
  ],
  [
    "WebAssembly in int8",
    0.06,
    async (weights, manifest) => new OnnxRunner(await loadWasmRuntime(), int8(weights, manifest)),
  ],
];

/** The root mean square of the differences, over the standard deviation of what is expected. */
function relativeError(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  const centre = mean(expected);
  const squares = (gaps) => mean(gaps.map((gap) => gap ** 2));
  return Math.sqrt(
    squares(actual.map((value, at) => value - expected[at])) /
      squares(expected.map((value) => value - centre)),
  );
}

/** Faults that a quantiser or an integer kernel might have. */
const FAULTS = {
  "a scale that is 20% off": (weight) => ({
    ...weight,
    scales: weight.scales.map((scale) => 1.2 * scale),
  }),
  "a transposed weight": ({ data, shape: [rows, columns], ...rest }) => ({
    ...rest,
    shape: [rows, columns],
    data: data.map((_, at) => data[(at % rows) * columns + Math.floor(at / rows)]),
  }),
};
const GREEDY = { seed: 0, decoder: "greedy", beam: 1 };
const SOURCES = PAIRS.map(({ source }) => source);

const GENERATORS = builtInRecipes().filter((name) => !/judge|-low/.test(name));
/** They learn to write each target from itself, and need their latent for it. */
const isAutoencoder = (name) => /^(beta|dss)-vae/.test(name);

/** Without what keeps a model from learning its data by heart. */
const CALM = {
  klFloor: 0,
  dropout: 0,
  wordDropout: 0,
  scheduledSampling: 0,
  crossWeight: 0,
  sentenceWeight: 0,
  logitFactor: 1,
};

describe.each(GENERATORS)("%s", (name) => {
  /** Those of the settings that this recipe's loss has. */
  async function lossChanges(settings) {
    const { loss } = await loadRecipe(name);
    const own = Object.entries(settings).filter(([key]) => key in loss);
    return Object.fromEntries(own.map(([key, value]) => [`loss.${key}`, value]));
  }
  let tiny: Awaited<ReturnType<typeof tinyTrainer>>;
  const promptOf = ({ source }) => ({
    source,
    noise: new Random(...source).normals(tiny.trainer.model.noiseWidth),
  });

  beforeAll(async () => {
    // A heavy KL term leaves the latent nothing to carry, so that the source alone must give the target.
    const klWeight = isAutoencoder(name) ? 1e-4 : 3;
    tiny = await tinyTrainer(
      name,
      await lossChanges({ ...CALM, klFrom: 0, klFullAt: 0, klWeight }),
    );
    for (let step = 0; step < 400; step++) {
      tiny.trainer.trainStep(
        tiny.pairs,
        { step, phaseStep: step, plannedSteps: 400, phaseLength: 400, refining: step >= 398 },
        0.01 * Math.min(1 - step / 400, (step + 1) / 20),
      );
    }
  });

  test.each([...new Set(["float32", engine.fastestPrecision])])(
    "a step in %s leaves no tensor alive",
    async (precision) => {
      const before = engine.liveTensors;
      const { trainer, pairs } = await tinyTrainer(name, { "training.precision": precision });
      const position = { step: 0, phaseStep: 0, plannedSteps: 1, phaseLength: 0, refining: true };
      // The first step makes the optimiser's state.
      trainer.trainStep(pairs, position, 1e-3);
      const built = engine.liveTensors;
      const { loss } = trainer.trainStep(pairs, position, 1e-3);
      await trainer.generator.draw(SOURCES, 2, { seed: 0, decoder: "beam", beam: 2 });
      expect(loss).toBeGreaterThan(0);
      expect(engine.liveTensors).toBe(built);
      await trainer.dispose();
      expect(engine.liveTensors).toBe(before);
    },
  );

  test("the gradient of the loss agrees with finite differences", async () => {
    const smooth = await lossChanges({ scheduledSampling: 0, klFloor: 0, reconstructionWeight: 1 });
    // A word that enters LBOW's bag makes the loss jump, unless all are in it.
    const wholeBag = tiny.recipe.model.bagSize && { "model.bagSize": 1000 };
    const { trainer, recipe, pairs } = await tinyTrainer(name, { ...smooth, ...wholeBag });
    const objective = architectureNamed(recipe.architecture).objective(trainer.model, recipe.loss);
    const lastUpdate = () => [...objective(batchOf(pairs), contextOf({ refining: false }))].at(-1);
    const start = trainer.runner.weights();
    const names = new Map([...trainer.runner.tree.named()].map(([key, tensor]) => [tensor, key]));
    const gradients = withGradients(() => {
      const { total, parameters } = lastUpdate();
      return engine
        .gradients(total, parameters)
        .map((gradient, index) => [names.get(parameters[index]), valuesOf(gradient)]);
    });
    for (const [key, gradient] of gradients) {
      const norm = Math.hypot(...gradient);
      const lossAt = (distance) => {
        const { data, shape } = start.get(key);
        const moved = {
          shape,
          data: data.map((value, index) => value + (distance * gradient[index]) / norm),
        };
        trainer.runner.assign((other) => (other === key ? moved : start.get(other)));
        return engine.scope(() => lastUpdate().total.item());
      };
      const slope = (lossAt(4e-3) - lossAt(-4e-3)) / 8e-3;
      expect(Math.abs(slope - norm), key).toBeLessThan(0.03 * norm + 3e-3);
    }
  });

  // A published size shares its code with the small one, and adds only more layers.
  describe.each(name.endsWith("-paper") ? [ENGINES[2]] : ENGINES)(
    "on %s",
    (engineName, tolerance, runnerOf) => {
      const open = async (weights = tiny.trainer.runner.weights()) => {
        const manifest = { ...tiny.recipe, settings: tiny.recipe.model };
        return generatorOf(
          { manifest, tokenizer: tiny.tokenizer },
          await runnerOf(weights, manifest),
        );
      };

      /** The first row's log-probabilities along its target, reading `stride` tokens at a step. */
      async function stepwise({ network }, pairs, stride = 1) {
        const decoding = await network.start(pairs.map(promptOf));
        const tokens = [START, ...pairs[0].target];
        const scores = [];
        for (let at = 0; at < tokens.length; at += stride) {
          const all = await decoding.step(
            pairs.map(() => tokens.slice(at, at + stride)),
            Infinity,
          );
          for (const options of all.slice(0, all.length / pairs.length))
            scores.push(
              ...options
                .sort((a, b) => a.token - b.token)
                .map(({ logProbability }) => logProbability),
            );
        }
        decoding.dispose();
        return scores;
      }

      test("stepwise logits equal full logits", async () => {
        const [pair] = tiny.pairs;
        const { model } = tiny.trainer;
        const full = engine.scope(() => {
          const noise = floats(promptOf(pair).noise, [1, model.noiseWidth]);
          const logitsOf = FULL_LOGITS[tiny.recipe.architecture] ?? FULL_LOGITS.conditioned;
          return valuesOf(logitsOf(model, batchOf([pair]), noise).logSoftmax());
        });
        const generator = await open();
        expect(relativeError(await stepwise(generator, [pair]), full)).toBeLessThan(tolerance);
        if (model.stepsInParallel)
          expect(relativeError(await stepwise(generator, [pair], 3), full)).toBeLessThan(tolerance);
      });

      test.each(engineName === "ONNX Runtime in int8" ? Object.entries(FAULTS) : [])(
        "%s would break that bound",
        async (_, fault) => {
          const weights = tiny.trainer.runner.weights();
          const faulty = new Map(
            [...int8(weights, { settings: tiny.recipe.model })].map(([key, weight]) => [
              key,
              weight.scales ? fault(weight) : weight,
            ]),
          );
          const [broken, sound] = [
            await stepwise(await open(faulty), tiny.pairs),
            await stepwise(await open(), tiny.pairs),
          ];
          expect(relativeError(broken, sound)).toBeGreaterThan(2 * tolerance);
        },
      );

      test("padding changes nothing", async () => {
        const generator = await open();
        const [short, long] = [tiny.pairs[3], tiny.pairs[4]];
        expect(
          relativeError(
            await stepwise(generator, [short]),
            await stepwise(generator, [short, long]),
          ),
        ).toBeLessThan(tolerance / 10);
      });

      test("save then load changes nothing", async () => {
        const { weights } = decodeSafetensors(
          encodeSafetensors({ weights: tiny.trainer.runner.weights(), metadata: {} }),
        );
        expect(await stepwise(await open(weights), tiny.pairs)).toEqual(
          await stepwise(await open(), tiny.pairs),
        );
      });

      test("a tiny set is overfitted", async () => {
        const shown = isAutoencoder(name) ? PAIRS.map(({ target }) => target) : SOURCES;
        const drawn = await (await open()).draw(shown, 1, GREEDY);
        expect(drawn.map(([[best]]) => plainForm(best.text))).toEqual(
          PAIRS.map(({ target }) => plainForm(target)),
        );
      });

      test.each(["greedy", "beam", "sample"])(
        "%s decoding gives a text the same alone or in a batch",
        async (decoder) => {
          const generator = await open();
          const texts = [...SOURCES, "Where is the late train?", "It opens."];
          const textsOf = async (batch) =>
            (await generator.draw(batch, 2, { seed: 5, decoder, beam: 3 })).map((row) =>
              row.flat().map(({ text }) => text),
            );
          const together = await textsOf(texts);
          for (const [row, text] of texts.entries())
            expect(await textsOf([text])).toEqual([together[row]]);
        },
      );

      test("the judge, where there is one, agrees with training's", async () => {
        const generator = await open();
        expect(generator.network.judges).toBe(Boolean(tiny.recipe.model.discriminator));
        if (!generator.network.judges) return;
        const expected = engine.scope(() => {
          const { source, target } = batchOf(tiny.pairs);
          return valuesOf(tiny.trainer.model.judge(source, target));
        });
        expect(largestGap(await generator.judge(PAIRS.map(Object.values)), expected)).toBeLessThan(
          tolerance / 2,
        );
      });
    },
  );
});
