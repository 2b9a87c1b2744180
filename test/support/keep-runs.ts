// Writes the runs that test/fixtures/format-N lacks, for a new version of the formats or a new architecture:
// npx tsx test/support/keep-runs.ts N
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { stringify } from "yaml";
import { openFolder } from "../../src/io/open-folder.js";
import { packagePath } from "../../src/io/paths.js";
import { loadRecipe } from "../../src/train/recipe.js";
import { train } from "../../src/train/train.js";
import { PAIRS, tinySettings } from "./models.js";

const RECIPES =
  "best beta-vae dss-vae gap lbow scsved scsved-t5 tcvae tcvae-var-attention vae-svg-eq".split(" ");
const SHORT = {
  "training.epochs": 2,
  "training.selectBy": "loss",
  longestInput: 24,
  longestOutput: 24,
};
const narrowed = (key, value) => (/width$/i.test(key) ? Math.ceil(value / 4) : value);

const root = packagePath(`test/fixtures/format-${process.argv[2]}`);
mkdirSync(root, { recursive: true });
const data = `${root}/pairs.jsonl`;
writeFileSync(data, PAIRS.map((pair) => `${JSON.stringify(pair)}\n`).join(""));

for (const builtIn of RECIPES) {
  const vocabulary = { "vocabulary.kind": builtIn === "scsved-t5" ? "subword" : "word" };
  const { name, ...settings } = await loadRecipe(
    builtIn,
    await tinySettings(builtIn, { ...SHORT, ...vocabulary }),
  );
  const out = `${root}/${settings.architecture}`;
  if (existsSync(out)) continue;
  const recipe = `${out}/recipe.yaml`;
  mkdirSync(out);
  writeFileSync(recipe, stringify(JSON.parse(JSON.stringify(settings, narrowed))));
  // One step past the first validation, so that there is a model and more to do.
  const stop = new AbortController();
  const onProgress = ({ step }) => step === 4 && stop.abort();
  await train({ recipe, train: [data], valid: data, out, signal: stop.signal, onProgress });
  for (const derived of ["log.jsonl", "report.html"]) rmSync(`${out}/${derived}`);
  const { generator, dispose } = await openFolder(out, { engine: "torch" });
  const [[[{ text, logProb: fluency }]]] = await generator.draw([PAIRS[0].source], 1, {
    seed: 0,
    decoder: "greedy",
    beam: 1,
  });
  writeFileSync(
    `${out}/drawn.json`,
    `${JSON.stringify({ source: PAIRS[0].source, text, fluency })}\n`,
  );
  await dispose();
}
