import type { Line } from "../../io/lines.js";
import { type Block, type Document, type ReadOptions, verbatim } from "./document.js";
import { scannedLines } from "./scanned-lines.js";

/** A line that leads into the next, or is part of a template. */
const UNFINISHED = /[:{}]$/;
/** A block ends after this many lines without a sentence end: they are probably a list. */
const LONG_PARAGRAPH_LINES = 20;

function blockOf(lines: Line[]): Block {
  const { ending } = lines[lines.length - 1];
  const whole = lines.map((line) => line.text + line.ending).join("");
  const text = whole.slice(0, whole.length - ending.length);
  return {
    example: { line: lines[0].number, text },
    write: ([reworded = text]) => reworded + ending,
  };
}

/** Plain text, reworded in place. A block runs to the first line that ends a sentence. */
export function openText(path: string, options: ReadOptions): Document {
  return {
    kind: "text",
    intents: [],
    async *blocks() {
      let lines: Line[] = [];
      for await (const line of scannedLines(path, false, options)) {
        if (line.mark) yield verbatim(line.mark);
        const prose = line.kind === "prose";
        if (prose) lines.push(line);
        const mayGoOn =
          prose &&
          (line.text.length > 40 || UNFINISHED.test(line.text.trimEnd())) &&
          !/[.!?]["”’)]?$/.test(line.text.trimEnd());
        if (lines.length > 0 && (!mayGoOn || lines.length === LONG_PARAGRAPH_LINES)) {
          yield blockOf(lines);
          lines = [];
        }
        if (!prose) yield verbatim(line.text + line.ending);
      }
      if (lines.length > 0) yield blockOf(lines);
    },
  };
}
