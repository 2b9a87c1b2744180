// The inputs on which the bundled model is measured, and others of the same kinds on which it may be tuned.
import { join } from "node:path";
import { Random } from "../../src/backend/random.js";
import { linesOf, readText } from "../../src/io/files.js";
import { packagePath } from "../../src/io/paths.js";
import { plainWords } from "../../src/text/words.js";
import { rowsIn } from "../measure.js";

export type Split = "test" | "tuning";
export type Inputs = Record<"short" | "long" | "queries" | "prompts", string[]>;

const SHORT_PER_SET = 75;
const LONG_PER_SET = 50;
/** A sentence of this many words or more is long. */
const LONG_WORDS = 20;

async function textsIn(path: string): Promise<string[]> {
  const rows = await rowsIn<{ text?: string; source: string; sentences?: string[] }>(path);
  return [...new Set(rows.map(({ text, source, sentences }) => text ?? sentences?.[0] ?? source))];
}

export async function inputsOf(data: string, split: Split): Promise<Inputs> {
  const intents = (set: string): Promise<string[]> =>
    textsIn(join(data, set, split === "test" ? "test.jsonl.gz" : "train.jsonl.gz"));
  // A set of one file gives its even rows to the test, and its odd ones to tuning.
  const half = async (file: string): Promise<string[]> =>
    (await textsIn(join(data, file))).filter((_, row) => row % 2 === Number(split === "tuning"));
  const drawn = async (sets: Promise<string[]>[], long: boolean): Promise<string[]> =>
    (await Promise.all(sets)).flatMap((texts) =>
      new Random("everyday")
        .shuffled(texts.filter((text) => plainWords(text).length >= LONG_WORDS === long))
        .slice(0, long ? LONG_PER_SET : SHORT_PER_SET),
    );
  const own = split === "test";
  return {
    short: await drawn(
      [...["banking77", "snips", "clinc150"].map(intents), half("stsb/dev.jsonl.gz")],
      false,
    ),
    long: await drawn([half("mrpc/train.jsonl.gz"), half("asset/valid.jsonl.gz")], true),
    queries: own ? linesOf(await readText(packagePath("bench/everyday/queries.txt"))) : [],
    prompts: own ? await textsIn(packagePath("bench/everyday/prompts.jsonl")) : [],
  };
}
