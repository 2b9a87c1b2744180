import { type Decoding, type Line, linesIn } from "../../io/lines.js";
import { LineScanner, LOOKAHEAD, type ScannedLine } from "../../text/layout.js";

export interface FileLine extends Line, ScannedLine {
  /** Whether a block of code, maths or the like was open above it. */
  inRawBlock: boolean;
  /** Whether one is open below it. */
  opensRawBlock: boolean;
}

/** Streams a file's lines, each with what kind of line it is. */
export async function* scannedLines(
  path: string,
  markdown: boolean,
  decoding: Decoding,
): AsyncGenerator<FileLine> {
  const scanner = new LineScanner(markdown);
  const waiting: Line[] = [];
  const next = (): FileLine => {
    const [line] = waiting.splice(0, 1);
    const { inRawBlock } = scanner;
    const scanned = scanner.scan(
      line.text,
      waiting.map(({ text }) => text),
    );
    return { ...line, ...scanned, inRawBlock, opensRawBlock: scanner.inRawBlock };
  };
  for await (const line of linesIn(path, decoding))
    if (waiting.push(line) > LOOKAHEAD) yield next();
  while (waiting.length > 0) yield next();
}
