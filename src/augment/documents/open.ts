import { statSync } from "node:fs";
import { extname } from "node:path";
import { InputError } from "../../errors.js";
import type { Document, ReadOptions } from "./document.js";
import { openJsonLines } from "./json-lines.js";
import { openMarkdown } from "./markdown.js";
import { openRasa } from "./rasa.js";
import { openTable } from "./table.js";
import { openText } from "./text.js";

const READERS: [
  endings: string[],
  open: (path: string, options: ReadOptions) => Document | Promise<Document>,
][] = [
  [[".csv", ".tsv", ".tab"], openTable],
  [[".jsonl", ".ndjson"], openJsonLines],
  [[".yml", ".yaml"], openRasa],
  [[".md", ".markdown", ".mdx"], openMarkdown],
  [[".txt", ".text"], openText],
];

/** Opens a user's file with the reader for its extension. */
export async function openDocument(path: string, options: ReadOptions): Promise<Document> {
  const open = READERS.find(([endings]) => endings.includes(extname(path).toLowerCase()))?.[1];
  if (!open) {
    const known = READERS.flatMap(([endings]) => endings).join(", ");
    throw new InputError(
      `The format of ${path} is told by its ending, which must be one of: ${known}.`,
    );
  }
  if (statSync(path, { throwIfNoEntry: false })?.isFIFO())
    throw new InputError(`${path} is a pipe, and is read twice.`);
  const document = await open(path, options);
  if (options.column !== undefined && !document.columns)
    throw new InputError(`${path} has no columns for --column.`);
  if (options.label?.length && !["rows", "rasa"].includes(document.kind))
    throw new InputError(`${path} has no labels for --label.`);
  return document;
}
