// The files that one run reads: a single one, or those of a folder, whose rows are numbered as one.
import { readdirSync, statSync } from "node:fs";
import { extname, join, relative, resolve } from "node:path";
import { InputError, type Notify } from "../errors.js";
import { checkEnding } from "../io/write.js";
import {
  type Block,
  type Document,
  NoExamples,
  type ReadOptions,
  rewordsInPlace,
} from "./documents/document.js";
import { endingsLike, holdsByEnding, openDocument } from "./documents/open.js";

export interface Part {
  path: string;
  /** Where it is written with its additions. */
  out: string;
  document: Document;
}

/** A block with the number of its row, counted from 1. Only original examples are rows. */
export interface NumberedBlock extends Omit<Block, "write"> {
  row: number | undefined;
  part: Part;
  write(additions: string[]): string;
}

/** `before` counts the rows of earlier files. An addition names its row within its own file. */
export async function* numberedBlocks(
  parts: Part[],
  before: number = 0,
): AsyncGenerator<NumberedBlock> {
  for (const part of parts) {
    let rows = 0;
    for await (const block of part.document.blocks()) {
      const own = block.example && !block.example.added ? ++rows : undefined;
      const write = (additions: string[]): string => block.write(additions, own ?? 0);
      yield { ...block, part, row: own && before + own, write };
    }
    before += rows;
  }
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** In order of name, without hidden entries, installed packages or the run's own output. */
function filesUnder(folder: string, out: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  if (entries.some(({ name }) => name === "pyvenv.cfg")) return [];
  return entries
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (resolve(path) === resolve(out)) return [];
      if (entry.isDirectory()) return filesUnder(path, out);
      return statSync(path, { throwIfNoEntry: false })?.isFile() ? path : [];
    });
}

type PartOptions = ReadOptions & { out: string; notify?: Notify };

/** A project's prose, such as its README, is reworded only if the folder has no examples. */
async function partsOfFolder(folder: string, options: PartOptions): Promise<Part[]> {
  const files = filesUnder(folder, options.out);
  for (const wanted of ["rows", "prose"]) {
    const parts: Part[] = [];
    for (const path of files.filter((file) => holdsByEnding(file) === wanted)) {
      const ending = extname(path).toLowerCase() === ".xlsx" ? ".csv" : "";
      const out = join(options.out, relative(folder, path) + ending);
      try {
        parts.push({ path, out, document: await openDocument(path, options) });
      } catch (error) {
        if (!(error instanceof NoExamples)) throw error;
        options.notify?.(`Passed over: ${error.message}`);
      }
    }
    if (parts.length > 0) return parts;
  }
  throw new InputError(`${folder} holds no file of examples or of prose.`);
}

/** `review` says that `out` is one sheet, and not the files with their additions. */
export async function openParts(
  path: string,
  options: PartOptions & { review?: boolean },
): Promise<Part[]> {
  const { out, review } = options;
  if (review) checkEnding(out, [".csv"]);
  else if (!isFolder(path)) checkEnding(out, endingsLike(path));
  else if (holdsByEnding(out) || statSync(out, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`${path} is a folder, so --out must name a folder too.`);
  const parts = isFolder(path)
    ? await partsOfFolder(path, options)
    : [{ path, out, document: await openDocument(path, options) }];
  if (options.column !== undefined && !parts.some(({ document }) => document.columns))
    throw new InputError(`${path} has no columns for --column.`);
  if (options.label?.length && rewordsInPlace(parts[0].document))
    throw new InputError(`${path} has no labels for --label.`);
  return parts;
}
