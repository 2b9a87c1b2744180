import { statSync } from "node:fs";
import { extname } from "node:path";
import { InputError } from "../../errors.js";
import type { Document, ReadOptions } from "./document.js";
import { openJsonArray, openJsonLines } from "./json.js";
import { openMarkdown } from "./markdown.js";
import { openTable } from "./table.js";
import { openText } from "./text.js";
import { openYaml } from "./yaml.js";

type Open = (path: string, options: ReadOptions) => Document | Promise<Document>;

/** The endings in one entry name the same format. */
const READERS: [endings: string[], open: Open][] = [
  [[".csv"], openTable],
  [[".xlsx"], openTable],
  [[".tsv", ".tab"], openTable],
  [[".jsonl", ".ndjson"], openJsonLines],
  [[".json"], openJsonArray],
  [[".yml", ".yaml"], openYaml],
  [[".md", ".markdown", ".mdx"], openMarkdown],
  [[".txt", ".text"], openText],
];

function readerFor(path: string): (typeof READERS)[number] {
  const reader = READERS.find(([endings]) => endings.includes(extname(path).toLowerCase()));
  if (reader) return reader;
  const known = READERS.flatMap(([endings]) => endings).join(", ");
  throw new InputError(
    `The format of ${path} is told by its ending, which must be one of: ${known}.`,
  );
}

/** The endings of the format in which a file is written back. A workbook becomes CSV. */
export function endingsLike(path: string): string[] {
  return readerFor(path.replace(/\.xlsx$/i, ".csv"))[0];
}

/** Whether a file's ending is that of rows or of prose, if of either. */
export function holdsByEnding(path: string): "rows" | "prose" | undefined {
  const open = READERS.find(([endings]) => endings.includes(extname(path).toLowerCase()))?.[1];
  return open && (open === openMarkdown || open === openText ? "prose" : "rows");
}

/** Opens a user's file with the reader for its extension. */
export async function openDocument(path: string, options: ReadOptions): Promise<Document> {
  const [, open] = readerFor(path);
  if (statSync(path, { throwIfNoEntry: false })?.isFIFO())
    throw new InputError(`${path} is a pipe, and is read twice.`);
  return open(path, options);
}
