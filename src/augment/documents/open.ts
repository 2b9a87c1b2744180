import { statSync } from "node:fs";
import { extname } from "node:path";
import { InputError } from "../../errors.js";
import type { Document, ReadOptions } from "./document.js";
import { openJsonArray, openJsonLines } from "./json.js";
import { openMarkdown } from "./markdown.js";
import { openRasa } from "./rasa.js";
import { openTable } from "./table.js";
import { openText } from "./text.js";

type Open = (path: string, options: ReadOptions) => Document | Promise<Document>;

/** The endings in one entry name the same format. */
const READERS: [endings: string[], open: Open][] = [
  [[".csv"], openTable],
  [[".tsv", ".tab"], openTable],
  [[".jsonl", ".ndjson"], openJsonLines],
  [[".json"], openJsonArray],
  [[".yml", ".yaml"], openRasa],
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

/** The endings of a file's format. */
export function endingsLike(path: string): string[] {
  return readerFor(path)[0];
}

/** Opens a user's file with the reader for its extension. */
export async function openDocument(path: string, options: ReadOptions): Promise<Document> {
  const [, open] = readerFor(path);
  if (statSync(path, { throwIfNoEntry: false })?.isFIFO())
    throw new InputError(`${path} is a pipe, and is read twice.`);
  const document = await open(path, options);
  if (options.column !== undefined && !document.columns)
    throw new InputError(`${path} has no columns for --column.`);
  if (options.label?.length && !["rows", "rasa"].includes(document.kind))
    throw new InputError(`${path} has no labels for --label.`);
  return document;
}
