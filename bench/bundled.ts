// The bundled model as a user meets it: how often it answers, whether batches matter, cold start and memory.
// Each file is JSON Lines with a `text` or a `source`, none of which the model was trained on.
import { basename, dirname } from "node:path";
import { type ParaphraseResult, Paraphraser } from "../src/index.js";
import { linesOf, readText } from "../src/system/files.js";
import { Random } from "../src/tensor/random.js";
import { plainWords } from "../src/text/words.js";
import { keep, median, otherwords, requireArguments } from "./measure.js";

const SENTENCES_PER_FILE = 200;
const SHORT_WORDS = 12;

const paraphraser = await Paraphraser.load();
const sets = [];
const warm: number[] = [];
for (const file of requireArguments("FILE", "FILE", "FILE")) {
  const all: string[] = linesOf(await readText(file)).map((line) => JSON.parse(line).text ?? JSON.parse(line).source);
  const short = all.filter((text) => plainWords(text).length <= SHORT_WORDS);
  const texts = new Random("bundled").shuffled(short).slice(0, SENTENCES_PER_FILE);
  const { stdout, peakMegabytes } = otherwords(["--json"], texts.join("\n"));
  const results: ParaphraseResult[] = linesOf(stdout).map((line) => JSON.parse(line));
  let sameAlone = 0;
  for (const result of results) {
    const start = performance.now();
    const alone = await paraphraser.paraphrase(result.source);
    warm.push(performance.now() - start);
    if (JSON.stringify(alone) === JSON.stringify(result)) sameAlone++;
  }
  const share = (least: number): number =>
    results.filter(({ paraphrases }) => paraphrases.length >= least).length / results.length;
  const examples = results
    .slice(0, 4)
    .map(({ source, paraphrases }) => [source, ...paraphrases.map(({ text }) => text)]);
  const name = basename(dirname(file));
  sets.push({
    name,
    sentences: results.length,
    withOne: share(1),
    withThree: share(3),
    sameAlone,
    peakMegabytes,
    examples,
  });
}
await paraphraser.dispose();

const cold = Array.from({ length: 5 }, () => otherwords(["How can I learn to swim?"]));
await keep("bench/bundled", {
  sets,
  warmMilliseconds: median(warm),
  coldSeconds: median(cold.map(({ seconds }) => seconds)),
  coldPeakMegabytes: median(cold.map(({ peakMegabytes }) => peakMegabytes)),
});
