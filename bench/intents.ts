// Does augmenting a few examples of each intent make a better classifier? DATA holds banking77 and snips.
import { join } from "node:path";
import { augment } from "../src/augment/augment.js";
import { Random } from "../src/backend/random.js";
import { jsonLines } from "../src/io/files.js";
import { BUNDLED_JUDGE, BUNDLED_MODEL } from "../src/io/folder.js";
import { backendOf } from "../src/io/open.js";
import { openFolder, openJudgeFolder } from "../src/io/open-folder.js";
import { DEFAULT_ENCODER, SentenceEncoder } from "../src/io/sentence-encoder.js";
import { writeSafely } from "../src/io/write.js";
import { paraphraseSettings } from "../src/paraphrase/options.js";
import { jsonFile, keep, python, requireArguments, rowsIn, scratch } from "./measure.js";

type Row = { text: string; label: string; paraphrase_of?: number };

const SEEDS = 5;
const SHOTS = [5, 10];
const COUNT = 3;

const [data] = requireArguments("DATA");

/** The samples share many rows, and what the model makes of a row does not depend on its file. */
function remembering<Item, Result, Rest extends unknown[]>(
  work: (items: Item[], ...rest: Rest) => Promise<Result[]>,
  keyOf: (item: Item) => unknown,
): typeof work {
  const known = new Map<string, Result>();
  return async (items, ...rest) => {
    const key = (item: Item): string => JSON.stringify(keyOf(item));
    const fresh = items.filter((item) => !known.has(key(item)));
    for (const [index, result] of (await work(fresh, ...rest)).entries())
      known.set(key(fresh[index]), result);
    return items.map((item) => known.get(key(item)) as Result);
  };
}

const model = await openFolder(BUNDLED_MODEL, {});
const { generator } = model;
generator.generate = remembering(generator.generate.bind(generator), ({ text, control }) => [
  text,
  control,
]);
const opened = await openJudgeFolder(BUNDLED_JUDGE, {});
opened.judge.score = remembering(opened.judge.score.bind(opened.judge), (pair) => pair);
const openBackend = async () => ({ ...backendOf(model, opened), dispose: async () => {} });

const encoder = await SentenceEncoder.load(DEFAULT_ENCODER, console.error);
const embed = remembering(encoder.embed.bind(encoder), (text) => text);

async function augmented(rows: Row[], withEncoder: boolean): Promise<Row[]> {
  const [input, out] = [scratch("few.jsonl"), scratch("more.jsonl")];
  await writeSafely(input, jsonLines(rows));
  await augment(input, {
    out,
    settings: paraphraseSettings.parse({ count: COUNT }),
    openBackend,
    ...(withEncoder && { openEncoder: async () => ({ embed, dispose: async () => {} }) }),
  });
  return rowsIn<Row>(out);
}

/** As nlpaug's RandomWordAug at its default rate: three words in ten are deleted, or swapped with a neighbour. */
function edited(text: string, random: Random): string {
  const words = text.split(/\s+/);
  const count = Math.max(1, Math.round(0.3 * words.length));
  const places = random.shuffled([...words.keys()]).slice(0, count);
  if (random.uniform() < 0.5)
    return words.filter((_, at) => !places.includes(at)).join(" ") || text;
  for (const at of places) {
    const other = Math.min(Math.max(at + 2 * random.below(2) - 1, 0), words.length - 1);
    [words[at], words[other]] = [words[other], words[at]];
  }
  return words.join(" ");
}

async function trainingSets(few: Row[], random: Random): Promise<Record<string, Row[]>> {
  const copies = Array.from({ length: COUNT }, () => few).flat();
  const ours = await augmented(few, false);
  return {
    none: few,
    duplication: [...few, ...copies],
    wordEdits: [...few, ...copies.map((row) => ({ ...row, text: edited(row.text, random) }))],
    ours,
    oursWithEncoder: await augmented(few, true),
    // As many rows as `ours` has, which is fewer than duplication's.
    equalDuplication: ours.map((row) => (row.paraphrase_of ? few[row.paraphrase_of - 1] : row)),
  };
}

const sets = [];
for (const name of ["banking77", "snips"]) {
  const [train, test] = await Promise.all(
    ["train", "test"].map((part) => rowsIn<Row>(join(data, name, `${part}.jsonl.gz`))),
  );
  const labels = [...new Set(train.map(({ label }) => label))];
  const draws = [];
  for (const shots of SHOTS) {
    for (let seed = 0; seed < SEEDS; seed++) {
      const random = new Random("intents", seed);
      const shuffled = random.shuffled(train);
      const few = labels.flatMap((label) =>
        shuffled.filter((row) => row.label === label).slice(0, shots),
      );
      draws.push({ shots, ways: await trainingSets(few, random) });
      console.error(`${name}: ${shots} examples, seed ${seed}`);
    }
  }
  sets.push({ name, test, draws });
}

const rows = sets.flatMap(({ test, draws }) => [
  ...test,
  ...draws.flatMap(({ ways }) => Object.values(ways).flat()),
]);
const texts = [...new Set(rows.map(({ text }) => text))];
const vectors = scratch("vectors.f32");
await writeSafely(
  vectors,
  Buffer.concat((await embed(texts)).map(({ buffer }) => Buffer.from(buffer))),
);
await keep("bench/intents", {
  rows: python("bench/intents.py", jsonFile({ sets, texts }), vectors),
});
