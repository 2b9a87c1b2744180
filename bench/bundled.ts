// The bundled model or the large one as a user meets it: whether batches matter, latency, cold start and memory.
// Each file is JSON Lines with a `text` or a `source`, none of which the model was trained on.
import { basename, dirname } from "node:path";
import { Random } from "../src/backend/random.js";
import { type ParaphraseResult, Paraphraser } from "../src/index.js";
import { linesOf, readText } from "../src/io/files.js";
import { plainWords } from "../src/text/words.js";
import { keep, median, otherwords, requireArguments } from "./measure.js";

const SENTENCES_PER_FILE = 50;
const SHORT_WORDS = 12;
/** Of exactly that many words, from each file. */
const TIMED_PER_FILE = 15;

const [name, ...files] = requireArguments("bundled|large", "FILE", "FILE", "FILE");
const model = name === "bundled" ? undefined : name;
const flags = model ? ["--model", model] : [];
const paraphraser = await Paraphraser.load(model);
const sets = [];
const warm: number[] = [];
for (const file of files) {
  const all: string[] = linesOf(await readText(file)).map(
    (line) => JSON.parse(line).text ?? JSON.parse(line).source,
  );
  const short = new Random("bundled").shuffled(
    all.filter((text) => plainWords(text).length <= SHORT_WORDS),
  );
  const texts = short.slice(0, SENTENCES_PER_FILE);
  // The peak is that of one process, so it must do all the work.
  const { stdout, peakMegabytes } = otherwords(
    [...flags, "--json", "--jobs", "1"],
    texts.join("\n"),
  );
  const results: ParaphraseResult[] = linesOf(stdout).map((line) => JSON.parse(line));
  let sameAlone = 0;
  for (const result of results)
    sameAlone += Number(
      JSON.stringify(await paraphraser.paraphrase(result.source)) === JSON.stringify(result),
    );
  for (const text of short
    .filter((text) => plainWords(text).length === SHORT_WORDS)
    .slice(0, TIMED_PER_FILE)) {
    const start = performance.now();
    await paraphraser.paraphrase(text);
    warm.push(performance.now() - start);
  }
  sets.push({ name: basename(dirname(file)), sentences: results.length, sameAlone, peakMegabytes });
}
await paraphraser.dispose();

const cold = Array.from({ length: 5 }, () => otherwords([...flags, "How can I learn to swim?"]));
await keep(`bench/${name}`, {
  sets,
  warmMilliseconds: median(warm),
  coldSeconds: median(cold.map(({ seconds }) => seconds)),
  coldPeakMegabytes: median(cold.map(({ peakMegabytes }) => peakMegabytes)),
});
