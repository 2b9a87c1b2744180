import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "../errors.js";
import { unreadable } from "./files.js";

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

function bytesOf(path: string): Readable {
  const stored = createReadStream(path);
  return /\.gz$/i.test(path) ? pipeline(stored, createGunzip(), () => {}) : stored;
}

/** Streams the lines of a UTF-8 file with their endings, so it can be written back exactly. */
export async function* linesIn(path: string): AsyncGenerator<Line> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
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
      throw faultAt(path, number, "it is not UTF-8 text; save the file as UTF-8");
    const mark = number === 1 && text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    return { number: number++, mark, text: text.slice(mark.length), ending };
  };
  let rest = "";
  try {
    // Latin-1 gives a character for each byte, so lines can be cut before they are decoded.
    for await (const chunk of bytesOf(path).setEncoding("latin1")) {
      const parts = (rest + chunk).split(/(\r{0,2}\n|\r(?!\r?$))/);
      rest = parts.pop() ?? "";
      for (let at = 0; at < parts.length; at += 2) yield lineOf(checked(parts[at]), parts[at + 1]);
      checked(rest);
    }
  } catch (error) {
    throw error instanceof InputError ? error : unreadable(path, error);
  }
  const [last, ending = ""] = rest.split(/(\r+)$/);
  if (rest !== "") yield lineOf(last, ending);
}

/** A stream of lines that can be looked ahead in. */
export class LineQueue {
  private readonly ahead: Line[] = [];
  private readonly lines: AsyncGenerator<Line>;

  constructor(readonly path: string) {
    this.lines = linesIn(path);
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
