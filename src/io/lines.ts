import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "../errors.js";
import { unreadable } from "./files.js";
import { recordsOfWorkbook } from "./workbook.js";

const LONGEST_LINE_BYTES = 1_000_000;
export const BYTE_ORDER_MARK = "\uFEFF";

export interface Line {
  number: number;
  /** A byte-order mark, on the first line of a file that has one. */
  mark: string;
  text: string;
  /** Empty on a last line that has none. */
  ending: string;
}

export function faultAt(path: string, line: number, cause: string): InputError {
  return new InputError(`${path}, line ${line}: ${cause}.`);
}

export interface Decoding {
  /** A label of the Encoding Standard, such as `windows-1252`. Default UTF-8. */
  encoding?: string;
  /** For a workbook that is to be saved as CSV, where its text could become a formula. */
  escapeFormulas?: boolean;
}

/** The file's text as bytes of UTF-8. */
async function* bytesOf(path: string, { encoding }: Decoding): AsyncGenerator<Buffer> {
  const decoder = encoding && new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  const stored = createReadStream(path);
  for await (const chunk of /\.gz$/i.test(path)
    ? pipeline(stored, createGunzip(), () => {})
    : stored)
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  if (decoder) decoder.decode();
}

/** A workbook reads as the CSV file that Excel would save, with a line for each row. */
async function* linesOfWorkbook(
  path: string,
  { escapeFormulas = false }: Decoding = {},
): AsyncGenerator<Line> {
  const records = await recordsOfWorkbook(path, escapeFormulas).catch((error) => {
    throw unreadable(path, error);
  });
  for (const [index, text] of records.entries())
    yield { number: index + 1, mark: index === 0 ? BYTE_ORDER_MARK : "", text, ending: "\r\n" };
}

/** Streams the lines of a file with their endings, so it can be written back exactly. */
export async function* linesIn(path: string, decoding?: Decoding): AsyncGenerator<Line> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const remedy = decoding ? ", or name its encoding with --encoding" : "";
  let number = 1;
  const checked = (bytes: string): string => {
    if (bytes.length > LONGEST_LINE_BYTES)
      throw faultAt(path, number, `it is past the limit of 1 MB`);
    return bytes;
  };
  const lineOf = (bytes: string, ending: string): Line => {
    let text = "\0";
    try {
      text = decoder.decode(Buffer.from(bytes, "latin1"));
    } catch {}
    if (text.includes("\0"))
      throw faultAt(path, number, `it is not UTF-8 text; save the file as UTF-8${remedy}`);
    const mark = number === 1 && text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    return { number: number++, mark, text: text.slice(mark.length), ending };
  };
  let rest = "";
  try {
    // Latin-1 gives a character for each byte, so lines can be cut before they are decoded.
    for await (const chunk of bytesOf(path, decoding ?? {})) {
      const parts = (rest + chunk.toString("latin1")).split(/(\r{0,2}\n|\r(?!\r?$))/);
      rest = parts.pop() ?? "";
      for (let at = 0; at < parts.length; at += 2) yield lineOf(checked(parts[at]), parts[at + 1]);
      checked(rest);
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_ENCODING_INVALID_ENCODED_DATA")
      throw new InputError(`${path} is not valid ${decoding?.encoding}. Name another --encoding.`);
    throw error instanceof InputError ? error : unreadable(path, error);
  }
  const [last, ending = ""] = rest.split(/(\r+)$/);
  if (rest !== "") yield lineOf(last, ending);
}

/** A stream of lines that can be looked ahead in. */
export class LineQueue {
  private readonly ahead: Line[] = [];
  private readonly lines: AsyncGenerator<Line>;

  constructor(
    readonly path: string,
    decoding?: Decoding,
  ) {
    this.lines = /\.xlsx$/i.test(path) ? linesOfWorkbook(path, decoding) : linesIn(path, decoding);
  }

  /** The next `count` lines, or as many as there are. */
  async peek(count: number): Promise<Line[]> {
    while (this.ahead.length < count) {
      const next = await this.lines.next();
      if (next.done) break;
      this.ahead.push(next.value);
    }
    return this.ahead.slice(0, count);
  }

  take(count: number): Line[] {
    return this.ahead.splice(0, count);
  }

  async close(): Promise<void> {
    await this.lines.return(undefined);
  }
}
