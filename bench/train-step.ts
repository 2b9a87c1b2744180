// A training step of `tcvae` beside the same model in PyTorch, on the same batches, in alternating rounds.
import { availableParallelism } from "node:os";
import { Random } from "../src/backend/random.js";
import { freshWeights } from "../src/backend/torch/runner.js";
import { batchesOf, pairsOf } from "../src/datasets/batches.js";
import { sentencesOf } from "../src/datasets/corpus.js";
import { openTorch } from "../src/io/libtorch/setup.js";
import { writeSafely } from "../src/io/write.js";
import { Tokenizer } from "../src/tokenizer/tokenizer.js";
import { padSentences } from "../src/tokenizer/tokens.js";
import { learnVocabulary } from "../src/tokenizer/vocabulary.js";
import { encodeGroups } from "../src/train/prepare.js";
import { loadRecipe } from "../src/train/recipe.js";
import { Trainer } from "../src/train/trainer.js";
import { keep, median, ownGroups, python, scratch } from "./measure.js";

const STEPS = 12;
const ROUNDS = 5;
const RATE = 1e-4;

// Both sides score the whole vocabulary.
const recipe = await loadRecipe("tcvae", { "training.sampledTokens": null });
const groups = await ownGroups();
const tokenizer = new Tokenizer(learnVocabulary(sentencesOf(groups), recipe.vocabulary));
const encoded = encodeGroups(groups, tokenizer, recipe.longestInput, "training", console.error);
const random = new Random(0);
const batches = batchesOf(
  pairsOf(encoded, "random", random),
  recipe.training.batchSize,
  random,
).slice(0, STEPS);
const trainer = new Trainer(await openTorch(), recipe, tokenizer, freshWeights(0));

function padded(sentences: number[][]): number[][] {
  const { data, shape } = padSentences(sentences);
  return sentences.map((_, row) => [...data.subarray(row * shape[1], (row + 1) * shape[1])]);
}

const job = scratch("job.json");
await writeSafely(
  job,
  JSON.stringify({
    recipe,
    rate: RATE,
    vocabulary: tokenizer.size,
    precision: trainer.precision,
    threads: availableParallelism(),
    batches: batches.map((pairs) => [
      padded(pairs.map(({ source }) => source)),
      padded(pairs.map(({ target }) => target)),
    ]),
  }),
);

function ourPass(): number {
  const start = performance.now();
  for (const [step, pairs] of batches.entries())
    trainer.trainStep(
      pairs,
      { step, phaseStep: step, plannedSteps: 1, phaseLength: 1, refining: false },
      RATE,
    );
  return (performance.now() - start) / STEPS;
}

const parameters = [...trainer.runner.weights().values()].reduce(
  (count, { data }) => count + data.length,
  0,
);
const rounds = { otherwords: [] as number[], defaults: [] as number[], tuned: [] as number[] };
let pytorch = "";
ourPass();
for (let round = 0; round < ROUNDS; round++) {
  rounds.otherwords.push(ourPass());
  for (const mode of ["defaults", "tuned"] as const) {
    const peer = python<{ milliseconds: number; parameters: number; version: string }>(
      "bench/train-step.py",
      job,
      mode,
    );
    if (peer.parameters !== parameters)
      throw new Error(`The peer has ${peer.parameters} parameters, and ours ${parameters}.`);
    rounds[mode].push(peer.milliseconds);
    pytorch = peer.version;
  }
}
await keep("bench/train-step", {
  parameters,
  precision: trainer.precision,
  pytorch,
  millisecondsPerStep: rounds,
  speedOverDefaults: median(rounds.defaults) / median(rounds.otherwords),
  speedOverTuned: median(rounds.tuned) / median(rounds.otherwords),
});
