// What SCSVED's latent holds. Meaning: a fresh probe tells paraphrases from random pairs by the syntactic
// encoding, for a model and for twins trained with and without the adversary. Form: one latent on many sources.

import type { Tensor } from "../src/backend/ops.js";
import { Random } from "../src/backend/random.js";
import { Adam } from "../src/backend/torch/adam.js";
import { freshWeights, storedWeights, TorchRunner } from "../src/backend/torch/runner.js";
import { native } from "../src/backend/torch/tensor.js";
import { readCorpus } from "../src/datasets/read.js";
import { readModel } from "../src/io/folder.js";
import { openTorch } from "../src/io/libtorch/setup.js";
import { openFolder } from "../src/io/open-folder.js";
import { Scsved, scsvedSettings } from "../src/models/scsved/model.js";
import { PairClassifier, pairLoss } from "../src/models/scsved/pair-classifier.js";
import { mean } from "../src/numbers.js";
import { plainWords } from "../src/text/words.js";
import { padSentences } from "../src/tokenizer/tokens.js";
import { keep, requireArguments } from "./measure.js";

const PROBE_PAIRS = 5000;
const PROBE_STEPS = 400;
const FORM_SOURCES = 500;
const LATENTS = 6;
const SHOWN = [
  "How can I learn to swim?",
  "Which laptop is best for a student?",
  "Why do cats sleep so much?",
];

const [file, model, withAdversary, withoutAdversary] = requireArguments(
  "PAIRS_FILE",
  "MODEL",
  "TWIN_WITH_ADVERSARY",
  "TWIN_WITHOUT",
);
const pairs = new Random("latent")
  .shuffled(await readCorpus(file, console.error))
  .map(({ sentences }) => sentences);
const engine = await openTorch();
const { ops } = engine;

/** Fits a classifier of the adversary's form on some pairs, and gives its accuracy on others. Chance is 0.5. */
function probe(fitted: [Tensor, Tensor], heldOut: [Tensor, Tensor]): number {
  // Standardised, so that meaning cannot hide in a small scale.
  const [rows, width] = ops.shape(fitted[0]);
  const centre = fitted[0].sum(0).div(rows);
  const spread = fitted[0].sub(centre).abs().sum(0).div(rows).add(1e-8);
  const standard = (sides: Tensor[]) =>
    sides.map((side) => side.sub(centre).div(spread)) as [Tensor, Tensor];
  const [training, test] = [standard(fitted), standard(heldOut)];
  const { tree } = new TorchRunner(engine, freshWeights(0));
  const classifier = new PairClassifier(tree, width);
  const adam = new Adam(engine, tree.named(), {
    beta1: 0.9,
    beta2: 0.99,
    epsilon: 1e-8,
    weightDecay: 0,
    clip: 0,
  });
  for (let step = 0; step < PROBE_STEPS; step++) {
    const descend = () =>
      adam.step(
        pairLoss(ops, classifier, ...training).loss,
        tree.tensors(),
        0.02 * (1 - step / PROBE_STEPS),
      );
    engine.scope(() => engine.inMode({ gradients: true, precision: "float32" }, descend));
  }
  return native(pairLoss(ops, classifier, ...test).accuracy).item();
}

async function meaningIn(
  folder: string,
): Promise<{ epochs: number; fromEncoding: number; fromLatent: number }> {
  const { manifest, tokenizer, weights } = await readModel(folder);
  const { tree } = new TorchRunner(engine, storedWeights(weights));
  const { form, seq2seq } = new Scsved(tree, scsvedSettings.parse(manifest.settings), {
    vocabulary: tokenizer.size,
    positions: 0,
  });
  if (!form) throw new Error(`${folder} has no latent.`);
  const encode = (texts: string[]): Tensor => {
    const tokens = padSentences(
      texts.map((text) => tokenizer.encode(text).slice(0, manifest.longestInput)),
    );
    return engine.scope(() =>
      native(form.syntax.encoder.ofTokens(seq2seq.words.table, ops.constant(tokens))).keep(),
    );
  };
  const [fitted, heldOut] = [0, PROBE_PAIRS].map((start) =>
    [0, 1].map((side) => encode(pairs.slice(start, start + PROBE_PAIRS).map((pair) => pair[side]))),
  ) as [Tensor, Tensor][];
  const means = (sides: Tensor[]) =>
    sides.map((side) => form.syntax.posterior.forward(side).mean) as [Tensor, Tensor];
  return {
    epochs: manifest.training.epochs,
    fromEncoding: probe(fitted, heldOut),
    fromLatent: probe(means(fitted), means(heldOut)),
  };
}

function formOf(outputs: string[]): { meanWords: number; opening: string; openingShare: number } {
  const counts = new Map<string, number>();
  for (const opening of outputs.map((text) => plainWords(text).slice(0, 2).join(" ")))
    counts.set(opening, (counts.get(opening) ?? 0) + 1);
  const [[opening, count]] = [...counts].sort(([, a], [, b]) => b - a);
  return {
    meanWords: mean(outputs.map((text) => plainWords(text).length)),
    opening,
    openingShare: count / outputs.length,
  };
}

const { generator, dispose } = await openFolder(model, {});
const sources = pairs.slice(0, FORM_SOURCES).map(([source]) => source);
const latents = [];
for (let latent = 0; latent < LATENTS; latent++) {
  const drawn = await generator.generate(
    [...SHOWN, ...sources].map((text) => ({ text, key: [latent] })),
    { decoder: "greedy", beam: 1 },
  );
  const outputs = drawn.map(([best]) => best.text);
  latents.push({
    ...formOf(outputs.slice(SHOWN.length)),
    examples: outputs.slice(0, SHOWN.length),
  });
}
await dispose();

await keep("bench/latent", {
  probe: {
    model: await meaningIn(model),
    withAdversary: await meaningIn(withAdversary),
    withoutAdversary: await meaningIn(withoutAdversary),
  },
  form: { sources: { ...formOf(sources), examples: SHOWN }, latents },
});
