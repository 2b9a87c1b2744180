import { existsSync } from "node:fs";
import { extname, resolve } from "node:path";
import { InputError, type Notify } from "../errors.js";
import { unreadable } from "../io/files.js";
import { type Corpus, type Group, LABELLED_DIFFERENT } from "./corpus.js";
import { readJson } from "./formats/json.js";
import { readJsonLines } from "./formats/json-lines.js";
import { parallelFiles, readParallel } from "./formats/parallel.js";
import { readTable } from "./formats/table.js";

const READERS = new Map([
  [".jsonl", readJsonLines],
  [".ndjson", readJsonLines],
  [".json", readJson],
  [".csv", readTable],
  [".tsv", readTable],
  [".xlsx", readTable],
]);

export function extensionOf(path: string): string {
  return extname(path.toLowerCase().replace(/\.gz$/, ""));
}

/** The files that a corpus's path stands for. */
export function filesOf(path: string): string[] {
  return (READERS.has(extensionOf(path)) ? undefined : parallelFiles(path)) ?? [path];
}

function read(path: string): Promise<Corpus> {
  const [source, target] = filesOf(path);
  if (target) return readParallel(source, target);
  const reader = READERS.get(extensionOf(path));
  if (reader) return reader(path);
  if (!existsSync(path)) throw unreadable(path, { code: "ENOENT" });
  throw new InputError(
    `Cannot tell the format of ${path}. Name a file that ends in ` +
      `${[...READERS.keys()].join(", ")}, or two parallel files as SOURCE,TARGET.`,
  );
}

export interface ReadOptions {
  /** Also gives the rows labelled as no paraphrase, after the rest. */
  labelled?: boolean;
}

/** Reads a corpus in any supported format, and tells `notify` of every row that it leaves out. */
export async function readCorpus(
  path: string,
  notify: Notify,
  { labelled }: ReadOptions = {},
): Promise<Group[]> {
  const corpus = await read(path);
  if (labelled) corpus.skipped.delete(LABELLED_DIFFERENT);
  const groups = labelled ? corpus.groups.concat(corpus.different) : corpus.groups;
  const omissions = corpus.omissions().join("; ");
  if (groups.length === 0) {
    throw new InputError(
      omissions ? `${path} has no usable row: ${omissions}.` : `${path} is empty.`,
    );
  }
  if (omissions) notify(`${path}: left out ${omissions}.`);
  return groups;
}

/** Concatenates corpora. A listed target file of a parallel pair is read with its source. */
export async function readCorpora(
  paths: string[],
  notify: Notify,
  options?: ReadOptions,
): Promise<Group[]> {
  const targets = new Set(
    paths.flatMap((path) => filesOf(path).slice(1)).map((path) => resolve(path)),
  );
  let groups: Group[] = [];
  for (const path of paths)
    if (!targets.has(resolve(path)))
      groups = groups.concat(await readCorpus(path, notify, options));
  return groups;
}

/** Every row of a file of pairs, in order, whatever its label. */
export async function readPairs(path: string): Promise<{ source: string; target: string }[]> {
  const corpus = await read(path);
  if (corpus.rows.length === 0) throw new InputError(`${path} is empty.`);
  return corpus.rows.map(({ texts, line }) => {
    if (texts.length === 2) return { source: texts[0], target: texts[1] };
    throw corpus.fault(
      line,
      texts.length === 0
        ? "its cells do not fit the header"
        : `expected a pair, not ${texts.length} sentences`,
    );
  });
}
