import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type ParsedNode,
  parseDocument,
  Scalar,
  visit,
  type YAMLMap,
  type YAMLSeq,
  Document as Yaml,
} from "yaml";
import { InputError } from "../../errors.js";
import { faultAt } from "../../io/lines.js";
import { type Block, type Document, type Example, type ReadOptions, verbatim } from "./document.js";
import { readWhole } from "./whole-file.js";

/** An example, and how its additions are written. They go at `after`, the end of its last line. */
interface Entry extends Example {
  after: number;
  linesOf(addition: string): string[];
}

/** Parses only to find offsets. Output is spliced into the source, which keeps its format. */
class RasaFile {
  private readonly lines = new LineCounter();
  readonly items: ParsedNode[];

  constructor(
    private readonly path: string,
    private readonly source: string,
  ) {
    const yaml = parseDocument(source, {
      lineCounter: this.lines,
      prettyErrors: false,
      schema: "failsafe",
    });
    const [error] = yaml.errors;
    if (error) throw this.fault(error.pos[0], `it is not valid YAML: ${error.message}`);
    const nlu = isMap(yaml.contents) ? yaml.get("nlu") : undefined;
    if (!isSeq(nlu))
      throw new InputError(`${path} is not Rasa NLU data: it has no list under "nlu".`);
    this.items = nlu.items as ParsedNode[];
  }

  lineStart(offset: number): number {
    return this.source.lastIndexOf("\n", offset - 1) + 1;
  }

  /** Synonyms, regular expressions and lookup tables have examples too, but no `intent`. */
  entriesOf(item: ParsedNode): Entry[] {
    if (!isMap(item) || !item.has("intent")) return [];
    const label = String(item.get("intent")).trim();
    const examples: unknown = item.get("examples", true);
    // An alias repeats examples that are written elsewhere, and has no lines to add to.
    if (
      examples === undefined ||
      isAlias(examples) ||
      (isScalar(examples) && examples.value === "")
    )
      return [];
    if (isScalar(examples) && examples.type === Scalar.BLOCK_LITERAL)
      return this.inBlock(examples as Scalar.Parsed, label);
    if (isSeq(examples) && !examples.flow)
      return (examples as YAMLSeq.Parsed).items
        .filter((one) => !isAlias(one))
        .map((one) => this.inList(one as ParsedNode, label));
    throw this.fault(
      item.range[0],
      'write "examples: |" with a line for each example, or a list with an item for each',
    );
  }

  private inBlock({ range: [start, end] }: Scalar.Parsed, label: string): Entry[] {
    const examples = this.source.slice(start, end).matchAll(/^([ \t]*-[ \t]*)(\S[^\r\n]*)/gm);
    return Array.from(examples, ({ 0: line, 1: dash, 2: text, index }) => ({
      line: this.lines.linePos(start + index).line,
      text: text.trim(),
      label,
      after: start + index + line.length,
      linesOf: (addition) => [dash + addition],
    }));
  }

  /** An addition copies its example's item, metadata included. */
  private inList(item: ParsedNode, label: string): Entry {
    const scalarIn = (node: unknown): unknown => (isMap(node) ? node.get("text", true) : node);
    const scalar = scalarIn(item);
    if (!isScalar<string>(scalar)) throw this.fault(item.range[0], 'an example needs a "text"');
    const [start, end] = item.range;
    const dash = this.source.lastIndexOf("-", start - 1);
    const indentation = " ".repeat(dash - this.lineStart(dash));
    const last = start + this.source.slice(start, end).trimEnd().length;
    return {
      line: this.lines.linePos(start).line,
      text: scalar.value.trim(),
      label,
      after: last + this.source.slice(last, last + 10_000).search(/[\r\n]|$/),
      linesOf(addition) {
        const copy = item.clone() as YAMLMap | Scalar;
        (scalarIn(copy) as Scalar).value = addition + (scalar.value.endsWith("\n") ? "\n" : "");
        visit(copy, {
          Node: (_, node) =>
            void Object.assign(node, {
              comment: null,
              commentBefore: null,
              spaceBefore: false,
              anchor: undefined,
            }),
        });
        const written = new Yaml([copy], { schema: "failsafe" }).toString({
          lineWidth: 0,
          verifyAliasOrder: false,
        });
        return written
          .trimEnd()
          .split("\n")
          .map((line) => indentation + line);
      },
    };
  }

  private fault(offset: number, cause: string): InputError {
    return faultAt(this.path, this.lines.linePos(offset).line, cause);
  }
}

export async function openRasa(path: string, options: ReadOptions): Promise<Document> {
  const { mark, source, ending } = await readWhole(path, options);
  const file = new RasaFile(path, source);
  const startOf = (item: ParsedNode | undefined): number =>
    item ? file.lineStart(source.lastIndexOf("-", item.range[0] - 1)) : source.length;
  return {
    kind: "rasa",
    intents: options.label ?? [],
    *blocks(): Generator<Block> {
      let done = startOf(file.items[0]);
      yield verbatim(mark + source.slice(0, done), { heads: true });
      for (const [index, item] of file.items.entries()) {
        const entries = file.entriesOf(item);
        for (const [position, { after, linesOf, ...example }] of entries.entries()) {
          const before = source.slice(done, after);
          const write = (additions: string[]): string =>
            [
              before,
              ...additions.flatMap((addition) => linesOf(addition.replace(/\s*[\r\n]\s*/g, " "))),
            ].join(ending);
          yield { example, continues: position > 0, write };
          done = after;
        }
        const end = Math.max(done, startOf(file.items[index + 1]));
        yield verbatim(source.slice(done, end), { continues: entries.length > 0 });
        done = end;
      }
    },
  };
}
