import { Random } from "../../src/backend/random.js";
import { freshWeights } from "../../src/backend/torch/runner.js";
import { openTorch } from "../../src/io/libtorch/setup.js";
import { Tokenizer } from "../../src/tokenizer/tokenizer.js";
import { padSentences } from "../../src/tokenizer/tokens.js";
import { learnVocabulary } from "../../src/tokenizer/vocabulary.js";
import { annotatorFor } from "../../src/train/annotate.js";
import { ProcessGroup } from "../../src/train/distributed/process-group.js";
import { shardFor } from "../../src/train/distributed/shard.js";
import { packed } from "../../src/train/packed-rows.js";
import { loadRecipe } from "../../src/train/recipe.js";
import { Trainer } from "../../src/train/trainer.js";

export const engine = await openTorch();

/** Model-written pairs. */
export const PAIRS = [
  ["How can I learn to swim?", "What is the best way to learn swimming?"],
  ["The shop opens at nine.", "At nine the shop opens."],
  ["Where is my parcel?", "Can you find my parcel?"],
  ["It rained.", "Rain fell."],
  ["She did not read the long letter that came on Monday.", "She left the letter unread."],
  ["Please close the window.", "Could you shut the window?"],
  ["We need more time.", "More time is needed."],
  ["The train is late again.", "Once more the train is delayed."],
].map(([source, target]) => ({ source, target }));

const TRANSFORMER = {
  model: {
    width: 32,
    heads: 2,
    feedForwardWidth: 48,
    wordWidth: 24,
    segmentWidth: 4,
    positionWidth: 8,
  },
};

const T5 = {
  width: 32,
  heads: 2,
  headWidth: 8,
  feedForwardWidth: 48,
  encoderLayers: 2,
  decoderLayers: 2,
};

const SHRUNK = {
  tcvae: TRANSFORMER,
  "tcvae-var-attention": TRANSFORMER,
  lbow: { "model.wordWidth": 32, "model.wordScale": 2, "model.bagSize": 16 },
  "cross-encoder": {
    pretrained: null,
    "model.deberta": { width: 32, heads: 2, feedForwardWidth: 48, layers: 2, buckets: 8 },
  },
  pointer: { "model.wordWidth": 24, "model.encoder.width": 16 },
  scsved: {
    "model.wordWidth": 24,
    "model.wordScale": 5,
    "model.semantic.width": 16,
    "model.syntactic.width": 8,
  },
  // Without a pretrained start, a frozen word table would stay random.
  t5: { pretrained: null, "model.adapter": null, "model.frozenLayers": 0, "model.t5": T5 },
  "scsved-t5": {
    pretrained: null,
    "model.t5": T5,
    "model.frozenLayers": 1,
    "model.judgeLayers": 1,
    "model.latentScale": 1,
    "model.syntactic.width": 8,
  },
};

/** Changes that make a built-in recipe tiny, and leave its structure as it is. */
export async function tinySettings(name, changes = {}) {
  const { architecture, model } = await loadRecipe(name);
  return {
    ...SHRUNK[architecture],
    ...(model.decoder && {
      "model.wordWidth": 24,
      "model.wordScale": 5,
      "model.encoder.width": 16,
      "model.decoder.width": 32 / model.decoder.layers,
    }),
    ...(model.critic && { "model.critic.width": 8, "model.encoder.layers": 1 }),
    ...(model.probeWidth && { "model.probeWidth": 8 }),
    ...(model.latentWidth && { "model.latentWidth": 4 }),
    ...(model.discriminator && { "model.discriminator.width": 8 }),
    "vocabulary.size": 330,
    longestInput: 32,
    longestOutput: 32,
    "training.precision": "float32",
    "training.batchSize": 3,
    "training.leastChange": 0,
    ...changes,
  };
}

export async function tinyTrainer(name, changes = {}) {
  const recipe = await loadRecipe(name, await tinySettings(name, changes));
  const tokenizer = new Tokenizer(learnVocabulary(PAIRS.flatMap(Object.values), recipe.vocabulary));
  const annotated = await annotatorFor(recipe, tokenizer, () => {});
  const pairs = PAIRS.map(({ source, target }) =>
    annotated(packed(tokenizer.encode(source), [{ ids: tokenizer.encode(target) }], [])),
  );
  return {
    recipe,
    tokenizer,
    pairs,
    trainer: new Trainer(engine, recipe, tokenizer, freshWeights(1)),
  };
}

export const floats = (values, shape = [values.length]) =>
  engine.ops.constant({ data: Float32Array.from(values), shape });
export const sentences = (rows) => engine.ops.constant(padSentences(rows));
export const valuesOf = (tensor) => [...tensor.read().data];

export const batchOf = (pairs) => shardFor(ProcessGroup.alone(engine), engine.ops, { pairs }).batch;

export function contextOf(changes = {}) {
  const noise = engine.noise(new Random("noise"), { dropout: false });
  return {
    ops: engine.ops,
    noise,
    random: new Random("host"),
    globalMean: (mean) => mean,
    step: Infinity,
    phaseStep: 95,
    plannedSteps: 100,
    phaseLength: 100,
    refining: true,
    ...changes,
  };
}

export const withGradients = (work) =>
  engine.scope(() => engine.inMode({ gradients: true, precision: "float32" }, work));

export function largestGap(first, second) {
  if (first.length !== second.length || first.length === 0) return Infinity;
  return first.reduce((gap, value, index) => Math.max(gap, Math.abs(value - second[index])), 0);
}
