// Reads this repository's data/, whose rows may name a line of a public corpus in place of their source.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { rowsIn } from "../bench/measure.js";
import { Random } from "../src/backend/random.js";
import { packagePath } from "../src/io/paths.js";
import { plainForm } from "../src/text/words.js";

/** `line` counts from 1, in `<corpus>.jsonl.gz` of the data folder. */
export type Origin = { source: string } | { corpus: string; line: number };

export interface WrittenGroup {
  paraphrases: { text: string; style: string }[];
  /** Written as paraphrases, and then model-labelled clumsy. */
  clumsy?: string[];
  negatives?: string[];
}
export type LabelledCandidates = Record<"good" | "clumsy" | "wrong", string[]>;

const corpora = new Map<string, Promise<string[]>>();

/** The text of each row of a corpus, or the first sentence of a pair or group. */
export function corpusTexts(data: string, corpus: string): Promise<string[]> {
  type Row = { text?: string; source: string; sentences?: string[] };
  const read = async (): Promise<string[]> =>
    (await rowsIn<Row>(join(data, `${corpus}.jsonl.gz`))).map(
      (row) => row.text ?? row.sentences?.[0] ?? row.source,
    );
  const texts = corpora.get(corpus) ?? read();
  corpora.set(corpus, texts);
  return texts;
}

export async function sourceOf(data: string, origin: Origin): Promise<string> {
  return "source" in origin
    ? origin.source
    : (await corpusTexts(data, origin.corpus))[origin.line - 1];
}

/** The rows of a folder of data/, each with its source and the name of its file. */
export async function ownRows<Row>(
  data: string,
  folder: string,
): Promise<(Row & { source: string; file: string })[]> {
  const rows = [];
  for (const file of readdirSync(packagePath("data", folder)).sort()) {
    for (const row of await rowsIn<Row & Origin>(packagePath("data", folder, file)))
      rows.push({ ...row, source: await sourceOf(data, row), file: basename(file, ".jsonl") });
  }
  return rows;
}

/** A source belongs to one split for good, whichever file it is in. */
export function splitOf(source: string): "train" | "valid" | "test" {
  const draw = new Random("split", plainForm(source)).uniform();
  return draw < 0.06 ? "test" : draw < 0.12 ? "valid" : "train";
}

/** PAWS has spaces around its punctuation. */
export function detokenised(text: string): string {
  return text
    .replace(/ ([.,;:!?%)]|'s\b|n't\b)/g, "$1")
    .replace(/\( /g, "(")
    .replace(/`` ?| ?''/g, '"')
    .replace(/ -- /g, "–");
}
