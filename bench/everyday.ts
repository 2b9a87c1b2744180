// The bundled model on everyday English, beside plain sampling and flan-t5-base, before two outside judges.
// EVERYDAY holds the pairs that it was trained on. CASES has inputs with what their results must show.
import { join } from "node:path";
import { train } from "../src/apps/train.js";
import { Random } from "../src/backend/random.js";
import { areaUnderCurve } from "../src/eval/metrics/auc.js";
import { type ParaphraseOptions, Paraphraser } from "../src/index.js";
import { BUNDLED_MODEL, readModel, writeModel } from "../src/io/folder.js";
import { openFolder } from "../src/io/open-folder.js";
import { joinTokens } from "../src/text/words.js";
import {
  type Answer,
  COUNT,
  figuresOf,
  leadOf,
  reallyChanged,
  verdictsOn,
} from "./everyday/figures.js";
import { inputsOf } from "./everyday/sentences.js";
import { jsonFile, keep, python, requireArguments, rowsIn, scratch } from "./measure.js";

interface Case {
  text: string;
  keep?: string[];
  match?: string;
  avoid?: string;
  min?: number;
  declined?: boolean;
}

const [data, everyday, casesFile] = requireArguments("DATA", "EVERYDAY", "CASES");

/** The bundled model without its latent, trained briefly so that it gets used to that. */
async function twinWithoutLatent(): Promise<string> {
  const [from, out, { manifest, ...rest }] = [
    scratch("bare"),
    scratch("twin"),
    await readModel(BUNDLED_MODEL),
  ];
  await writeModel(from, {
    ...rest,
    manifest: { ...manifest, settings: { ...manifest.settings, latentWidth: 0 } },
  });
  const set = { training: { steps: 60, batchSize: 64, learningRate: 3e-4, validationRows: 20 } };
  const [learned, valid] = ["train", "valid"].map((part) => join(everyday, `second-${part}.jsonl`));
  await train({ recipe: "scsved-t5", from, train: [learned], valid, out, set });
  return out;
}

async function answersOf(
  folder: string,
  sources: string[],
  options: ParaphraseOptions = {},
): Promise<Answer[]> {
  const paraphraser = await Paraphraser.load(folder);
  const answers: Answer[] = [];
  for await (const { source, paraphrases } of paraphraser.paraphraseAll(sources, {
    count: COUNT,
    ...options,
  }))
    answers.push({ source, texts: paraphrases.map(({ text }) => text) });
  await paraphraser.dispose();
  return answers;
}

async function pawsArea(): Promise<number> {
  const rows = await rowsIn<{ source: string; target: string; label: number }>(
    join(data, "paws", "test.jsonl.gz"),
  );
  const { generator, dispose } = await openFolder(BUNDLED_MODEL, {});
  const prose = (tokenised: string): string => joinTokens(tokenised.split(" "));
  const meanings = await generator.judge(
    rows.map(({ source, target }) => [prose(source), prose(target)]),
  );
  await dispose();
  const labelled = (label: number): number[] =>
    meanings.filter((_, row) => rows[row].label === label);
  return areaUnderCurve(labelled(1), labelled(0));
}

function passes(
  { keep = [], match = "", avoid, min = 0, declined }: Case,
  { texts }: Answer,
): boolean {
  const sound = (text: string): boolean =>
    keep.every((kept) => text.includes(kept)) &&
    new RegExp(match, "i").test(text) &&
    !(avoid && new RegExp(avoid, "i").test(text));
  return declined ? texts.length === 0 : texts.length >= min && texts.every(sound);
}

const inputs = await inputsOf(data, "test");
const sentences = [...inputs.short, ...inputs.long];
const [short, long, queries, prompts] = [
  await answersOf(BUNDLED_MODEL, inputs.short),
  await answersOf(BUNDLED_MODEL, inputs.long),
  await answersOf(BUNDLED_MODEL, inputs.queries),
  await answersOf(BUNDLED_MODEL, inputs.prompts),
];
const flan = python<string[][]>("bench/everyday/flan.py", jsonFile(sentences));
const sets: Record<string, Answer[]> = {
  sentences: [...short, ...long],
  short,
  long,
  queries,
  prompts,
};
const peers: Record<string, Answer[]> = {
  plainSampling: await answersOf(await twinWithoutLatent(), sentences, {
    decoder: "sample",
    raw: true,
  }),
  flanT5Base: sentences.map((source, row) => ({ source, texts: flan[row] })),
};
const verdicts = verdictsOn([
  ...Object.values(sets).flat(),
  ...Object.values(peers).flat().map(reallyChanged),
]);

const cases = await rowsIn<Case>(casesFile);
const caseAnswers = await answersOf(
  BUNDLED_MODEL,
  cases.map(({ text }) => text),
);
await keep("everyday/default", {
  scores: Object.fromEntries(
    Object.entries(sets).map(([name, answers]) => [name, figuresOf(answers, verdicts)]),
  ),
  peers: Object.fromEntries(
    Object.entries(peers).map(([name, answers]) => [name, leadOf(answers, verdicts)]),
  ),
  pawsAuc: await pawsArea(),
  cases: {
    total: cases.length,
    failed: caseAnswers.filter((answer, row) => !passes(cases[row], answer)),
  },
  // From the sets whose terms let us show them.
  examples: new Random("examples").shuffled(short.slice(0, (short.length * 3) / 4)).slice(0, 10),
});
