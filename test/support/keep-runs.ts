// Writes the runs that test/fixtures/format-N lacks, for a new version of the formats or a new architecture:
// npx tsx test/support/keep-runs.ts N
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { stringify } from "yaml";
import { jsonLines } from "../../src/io/files.js";
import { packagePath } from "../../src/io/paths.js";
import { loadRecipe } from "../../src/train/recipe.js";
import { train } from "../../src/train/train.js";
import { dataFor, outputOf } from "./kept-runs.js";
import { PAIRS, tinySettings } from "./models.js";

const RECIPES =
  "best beta-vae dss-vae gap judge lbow scsved scsved-t5 t5-adapter tcvae tcvae-var-attention vae-svg-eq".split(
    " ",
  );
const SHORT = {
  "training.epochs": 2,
  "training.selectBy": "loss",
  longestInput: 24,
  longestOutput: 24,
};
const narrowed = (key, value) => (/width$/i.test(key) ? Math.ceil(value / 4) : value);

const root = packagePath(`test/fixtures/format-${process.argv[2]}`);
mkdirSync(root, { recursive: true });
const labelled = PAIRS.map((pair, row) => ({ ...pair, label: row % 2, fluency: 1 }));
writeFileSync(`${root}/pairs.jsonl`, jsonLines(PAIRS));
writeFileSync(`${root}/labelled.jsonl`, jsonLines(labelled));

for (const builtIn of RECIPES) {
  const vocabulary = { "vocabulary.kind": builtIn.includes("t5") ? "subword" : "word" };
  const { name, ...settings } = await loadRecipe(
    builtIn,
    await tinySettings(builtIn, { ...SHORT, ...vocabulary }),
  );
  const out = `${root}/${settings.architecture}`;
  if (existsSync(out)) continue;
  const data = `${root}/${dataFor(out)}`;
  const recipe = `${out}/recipe.yaml`;
  mkdirSync(out);
  writeFileSync(recipe, stringify(JSON.parse(JSON.stringify(settings, narrowed))));
  // One step past the first validation, so that there is a model and more to do.
  const stop = new AbortController();
  const onProgress = ({ step }) => step === 4 && stop.abort();
  await train({ recipe, train: [data], valid: data, out, signal: stop.signal, onProgress });
  for (const derived of ["log.jsonl", "report.html"]) rmSync(`${out}/${derived}`);
  writeFileSync(`${out}/drawn.json`, jsonLines([await outputOf(out)]));
}
