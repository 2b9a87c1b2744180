// Does augmenting a few examples of each intent make a better classifier? DATA holds banking77 and snips.
import { join } from "node:path";
import { augment } from "../src/augment/augment.js";
import { Random } from "../src/backend/random.js";
import { jsonLines } from "../src/io/files.js";
import { BUNDLED_JUDGE, BUNDLED_MODEL } from "../src/io/folder.js";
import { backendOf } from "../src/io/open.js";
import { openFolder, openJudgeFolder } from "../src/io/open-folder.js";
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
generator.generate = remembering(generator.generate.bind(generator), ({ key }) => key);
const opened = await openJudgeFolder(BUNDLED_JUDGE, {});
opened.judge.score = remembering(opened.judge.score.bind(opened.judge), (pair) => pair);
const openBackend = async () => ({ ...backendOf(model, opened), dispose: async () => {} });

async function augmented(rows: Row[]): Promise<Row[]> {
  const [input, out] = [scratch("few.jsonl"), scratch("more.jsonl")];
  await writeSafely(input, jsonLines(rows));
  await augment(input, { out, settings: paraphraseSettings.parse({ count: COUNT }), openBackend });
  return rowsIn<Row>(out);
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
      const shuffled = new Random("intents", seed).shuffled(train);
      const few = labels.flatMap((label) =>
        shuffled.filter((row) => row.label === label).slice(0, shots),
      );
      draws.push({ shots, seed, few, ours: await augmented(few) });
      console.error(`${name}: ${shots} examples, seed ${seed}`);
    }
  }
  sets.push({ name, test, draws, count: COUNT });
}
await keep("bench/intents", { rows: python("bench/intents.py", jsonFile(sets)) });
