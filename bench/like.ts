// Whether a latent holds form: each source is reworded with its own reference as the exemplar, and
// with another row's.
import { Random } from "../src/backend/random.js";
import { readCorpus } from "../src/datasets/read.js";
import { score } from "../src/eval/metrics/index.js";
import { openFolder } from "../src/io/open-folder.js";
import { mean } from "../src/numbers.js";
import { plainWords } from "../src/text/words.js";
import { keep, requireArguments } from "./measure.js";

const [file, model] = requireArguments("PAIRS_FILE", "MODEL");
const pairs = (await readCorpus(file, console.error)).map(({ sentences }) => sentences);
const { generator, dispose } = await openFolder(model, {});

function standardised(texts: string[]): number[] {
  const lengths = texts.map((text) => plainWords(text).length);
  const centre = mean(lengths);
  const spread = Math.sqrt(mean(lengths.map((length) => (length - centre) ** 2)));
  return lengths.map((length) => (length - centre) / spread);
}

async function measure(exemplars: string[]): Promise<{ bleu4: number; lengthCorrelation: number }> {
  const draws = pairs.map(([text], row) => ({ text, key: [row], like: exemplars[row], spread: 0 }));
  const outputs = (await generator.generate(draws, { decoder: "greedy", beam: 1 })).map(
    ([best]) => best.text,
  );
  const rows = pairs.map(([source, reference], row) => ({
    source,
    references: [reference],
    output: outputs[row],
  }));
  const [own, asked] = [outputs, exemplars].map(standardised);
  return {
    bleu4: score(rows).scores.bleu4,
    lengthCorrelation: mean(own.map((length, row) => length * asked[row])),
  };
}

const references = pairs.map(([, reference]) => reference);
const [reference, random] = [
  await measure(references),
  await measure(new Random("like").shuffled(references)),
];
await dispose();
await keep("quora/scsved-like", {
  rows: pairs.length,
  scores: { gain: reference.bleu4 - random.bleu4 },
  reference,
  random,
});
