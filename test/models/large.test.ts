// The shipped adapter, without its base, which is too large to fetch for a test.
import { expect, test } from "vitest";
import { ModelProposer } from "../../src/generation/proposer.js";
import { BUNDLED_MODEL, folderNamed, readManifest, readModel } from "../../src/io/folder.js";
import { packagePath } from "../../src/io/paths.js";
import { parametersOf } from "../../src/io/pretrained/adapted.js";
import { isStoredWithAdapter } from "../../src/models/t5/controlled.js";
import { paraphraseSettings } from "../../src/paraphrase/options.js";
import { loadRecipe } from "../../src/train/recipe.js";

const stored = await readModel(folderNamed("large"));

test("it holds every weight that its base lacks, and decodes as its recipe says", async () => {
  const wanted = parametersOf(stored).filter(({ name }) => isStoredWithAdapter(name));
  const shapes = [...stored.weights].map(([name, { shape }]) => [name, shape]);
  expect(new Map(shapes)).toEqual(new Map(wanted.map(({ name, shape }) => [name, shape])));
  const { decoding, ranking } = await loadRecipe(packagePath("scripts/large.yaml"));
  expect(stored.manifest).toMatchObject({ decoding, ranking });
});

test("the bundled model also decodes as its recipe says", async () => {
  const { decoding, ranking } = await loadRecipe(packagePath("scripts/bundled.yaml"));
  expect(await readManifest(BUNDLED_MODEL)).toMatchObject({ decoding, ranking });
});

test.each([
  [{}, "beam", 3],
  [{ decoder: "sample" }, "sample", 18],
  [{ raw: true }, "sample", 3],
])("with %o it searches by %s", async (options, decoder, draws) => {
  const searches = [];
  const generator = {
    tokenizer: stored.tokenizer,
    network: { noiseWidth: 0, model: stored.manifest.settings },
    fits: () => true,
    generate: async (asked, search) =>
      searches.push([search.decoder, asked.length]) && asked.map(() => []),
  };
  const source = { text: "It is late.", start: 0, end: 11, spans: [], midSentence: false };
  const controls = paraphraseSettings.parse(options);
  await new ModelProposer(generator, stored.manifest).propose([{ source, controls }], 0);
  expect(searches).toEqual([[decoder, draws]]);
});
