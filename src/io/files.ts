import { readFile, stat } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { InputError, messageOf } from "../errors.js";
import { rounded } from "../numbers.js";

/** The largest text file that is read whole, once unpacked. V8 cannot hold a much longer string. */
export const LARGEST_TEXT_MEGABYTES = 500;

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder, not a file",
  EACCES: "permission was denied",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text; save it as UTF-8",
  ERR_BUFFER_TOO_LARGE: `it unpacks to more than the limit of ${LARGEST_TEXT_MEGABYTES} MB`,
  Z_BUF_ERROR: "its gzip data is cut short",
  Z_DATA_ERROR: "it is not valid gzip data",
};

export function unreadable(path: string, error: unknown): InputError {
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
  return new InputError(`Cannot read ${path}: ${cause}.`);
}

/** The lines of a text, which only a line feed ends. A lone carriage return or U+2028 is text. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

export async function readBytes(path: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Reads UTF-8 text, unpacking it if its name ends in `.gz`. */
export async function readText(path: string): Promise<string> {
  const maxOutputLength = LARGEST_TEXT_MEGABYTES * 1e6;
  try {
    if ((await stat(path)).size > maxOutputLength) {
      throw new Error(`it is larger than the limit of ${LARGEST_TEXT_MEGABYTES} MB`);
    }
    const stored = await readFile(path);
    const bytes = /\.gz$/i.test(path)
      ? await promisify(gunzip)(stored, { maxOutputLength })
      : stored;
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    if (text.includes("\0"))
      throw new Error("it has NUL characters, so it is not UTF-8 text; save it as UTF-8");
    return text;
  } catch (error) {
    throw unreadable(path, error);
  }
}

export function roundedJson(figures: unknown, indent?: number): string {
  return JSON.stringify(
    figures,
    (_, value) => (typeof value === "number" ? rounded(value) : value),
    indent,
  );
}

export function jsonLines(rows: readonly unknown[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}
