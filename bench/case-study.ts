// The case study of Chen et al. (2020): for a file's first row, a beam's three best beside three draws of the latent.
import { readCorpus } from "../src/datasets/read.js";
import { Similarity } from "../src/eval/similarity.js";
import type { SearchSettings } from "../src/generation/text-generator.js";
import { openFolder } from "../src/io/open-folder.js";
import { DEFAULT_ENCODER, SentenceEncoder } from "../src/io/sentence-encoder.js";
import { keep, requireArguments } from "./measure.js";

const SHOWN = 3;

const [file, attentive, variational] = requireArguments("GROUPS_FILE", "SEQ2SEQ_ATT", "SCSVED");
const [source, ...references] = (await readCorpus(file, console.error))[0].sentences;
const encoder = await SentenceEncoder.load(DEFAULT_ENCODER, console.error);

/** Each with its mean cosine to the references. */
async function outputsOf(folder: string, draws: number, search: SearchSettings): Promise<object[]> {
  const { generator, dispose } = await openFolder(folder, {});
  const [drawn] = await generator.draw([source], draws, search);
  await dispose();
  const rows = drawn
    .flat()
    .slice(0, SHOWN)
    .map(({ text }) => ({ source, references, output: text }));
  const cosines = await new Similarity(encoder).scores(rows);
  return rows.map(({ output }, row) => ({ output, cosine: cosines[row] }));
}

await keep("bench/case-study", {
  source,
  references,
  beam: await outputsOf(attentive, 1, { seed: 0, decoder: "beam", beam: 10 }),
  draws: await outputsOf(variational, SHOWN, { seed: 0, decoder: "greedy", beam: 1 }),
});
await encoder.dispose();
