import { expect, test, vi } from "vitest";
import { OnnxRunner } from "../../src/backend/onnx/runner.js";
import { freshWeights, TorchRunner } from "../../src/backend/torch/runner.js";
import { Paraphraser } from "../../src/index.js";
import { readManifest } from "../../src/io/folder.js";
import { openFolder } from "../../src/io/open-folder.js";
import { packagePath } from "../../src/io/paths.js";
import { loadRuntime } from "../../src/io/runtime.js";
import { generatorOf } from "../../src/io/stored-model.js";
import { wholeModelFolder } from "../../src/io/whole-model.js";
import { hasFormLatent } from "../../src/models/manifest.js";
import { builtInRecipes } from "../../src/train/recipe.js";
import { workspace } from "../support/files.js";
import { engine, largestGap, sentences, tinyTrainer, valuesOf } from "../support/models.js";

vi.stubEnv("OTHERWORDS_CACHE", workspace().path("cache"));
const [SOURCE, EXEMPLAR] = ["Where is my parcel?", "At nine the shop opens."];

test.each(builtInRecipes().filter((name) => name !== "judge"))(
  "%s takes its latent from an exemplar if its manifest says that it can",
  async (name) => {
    const { recipe, tokenizer } = await tinyTrainer(name);
    const stored = { manifest: { ...recipe, settings: recipe.model }, tokenizer };
    const weights = new Map();
    const noting = (spec) => weights.set(spec.name, freshWeights(1)(spec)).get(spec.name);
    const { model } = generatorOf(stored, new TorchRunner(engine, noting)).network;
    expect(model.noiseLike !== undefined).toBe(hasFormLatent(stored.manifest));
    if (!model.noiseLike) return;

    const generator = generatorOf(stored, new OnnxRunner(await loadRuntime(), weights));
    const start = vi.spyOn(generator.network, "start");
    const draw = { text: SOURCE, key: [0], like: EXEMPLAR, spread: 0 };
    await generator.generate([draw], { decoder: "greedy", beam: 1 });
    const [[[{ noise }]]] = start.mock.calls;
    const [latent, wanted] = engine.scope(() => {
      const [source, exemplar] = [SOURCE, EXEMPLAR].map((text) =>
        sentences([tokenizer.encode(text)]),
      );
      if (name !== "dss-vae") return [[...noise], valuesOf(model.noiseLike(source, exemplar).mean)];
      const { mean, logVariance } = model.read(source).syntactic;
      const [centre, logs] = [mean, logVariance].map(valuesOf);
      const drawn = centre.map((value, at) => value + Math.exp(logs[at] / 2) * noise[at]);
      return [drawn, valuesOf(model.read(exemplar).syntactic.mean)];
    });
    expect(largestGap(latent, wanted)).toBeLessThan(1e-4);
  },
);

test("a T5 checkpoint runs with its prefix, and has no latent to follow --like with", async () => {
  const checkpoint = packagePath("test/fixtures/t5/gated");
  expect((await readManifest(await wholeModelFolder(checkpoint))).prefix).toBe("paraphrase: ");
  const outputOf = async (prefix, text) => {
    const { generator, dispose } = await openFolder(checkpoint, { prefix });
    return generator.draw([text], 1, { decoder: "greedy", beam: 1, seed: 0 }).finally(dispose);
  };
  const prefixed = await outputOf("say ", "the cat");
  expect(prefixed).toEqual(await outputOf("", "say the cat"));
  expect(prefixed).not.toEqual(await outputOf("", "the cat"));

  const paraphraser = await Paraphraser.load(checkpoint, { notify: () => {} });
  await expect(paraphraser.paraphrase(SOURCE, { like: EXEMPLAR })).rejects.toThrow(
    /no latent of form/,
  );
  await paraphraser.dispose();
  await expect(Paraphraser.load(undefined, { prefix: "x" })).rejects.toThrow(
    /needs a T5 checkpoint/,
  );
});
