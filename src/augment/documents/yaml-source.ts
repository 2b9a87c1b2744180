import type { Document, LineCounter, ParsedNode } from "yaml";
import type { InputError } from "../../errors.js";
import { faultAt } from "../../io/lines.js";
import type { WholeFile } from "./whole-file.js";

/** A YAML file, parsed only to find offsets. Output is spliced into its text, which keeps its format. */
export class YamlSource {
  readonly mark: string;
  readonly source: string;
  readonly ending: string;

  constructor(
    readonly path: string,
    { mark, source, ending }: WholeFile,
    readonly yaml: Document.Parsed,
    private readonly lines: LineCounter,
  ) {
    [this.mark, this.source, this.ending] = [mark, source, ending];
  }

  lineOf(offset: number): number {
    return this.lines.linePos(offset).line;
  }

  columnOf(offset: number): number {
    return this.lines.linePos(offset).col - 1;
  }

  /** The start of the line with the dash of a list's item. */
  startOf({ range: [start] }: ParsedNode): number {
    let line = start - this.columnOf(start);
    while (line > 0 && !/^\s*-/.test(this.source.slice(line, line + 200)))
      line = line - 1 - this.columnOf(line - 1);
    return line;
  }

  /** The end of a node's last line, before the line break. */
  endOf({ range: [start, end] }: ParsedNode): number {
    const last = start + this.source.slice(start, end).trimEnd().length;
    return last + this.source.slice(last, last + 10_000).search(/[\r\n]|$/);
  }

  fault(offset: number, cause: string): InputError {
    return faultAt(this.path, this.lineOf(offset), cause);
  }
}
