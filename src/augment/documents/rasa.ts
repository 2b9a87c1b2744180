import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type ParsedNode,
  Scalar,
  visit,
  type YAMLMap,
  type YAMLSeq,
  Document as Yaml,
} from "yaml";
import {
  type Block,
  type Document,
  type Example,
  NoExamples,
  type ReadOptions,
  verbatim,
} from "./document.js";
import type { YamlSource } from "./yaml-source.js";

/** An example, and how an addition is written. Additions go at the offset `after`. */
interface Entry extends Example {
  after: number;
  written(addition: string): string;
}

/** Synonyms, regular expressions and lookup tables have examples too, but no `intent`. */
function entriesOf(file: YamlSource, item: ParsedNode): Entry[] {
  if (!isMap(item) || !item.has("intent")) return [];
  const label = String(item.get("intent")).trim();
  const examples = item.get("examples", true) as ParsedNode | undefined;
  // An alias repeats examples that are written elsewhere, and has no lines to add to.
  if (examples === undefined || isAlias(examples)) return [];
  if (isScalar(examples)) {
    if (examples.value === "") return [];
    if (examples.type === Scalar.BLOCK_LITERAL) return inBlock(file, examples, label);
    if (examples.type?.startsWith("QUOTE")) return inQuotes(file, examples, label);
  }
  if (isSeq(examples) && !examples.flow)
    return (examples as YAMLSeq.Parsed).items
      .filter((one) => !isAlias(one))
      .map((one) => inList(file, one as ParsedNode, label));
  throw file.fault(
    item.range[0],
    'write "examples: |" with a line for each example, or a list with an item for each',
  );
}

function inBlock(file: YamlSource, { range: [start, end] }: Scalar.Parsed, label: string): Entry[] {
  const examples = file.source.slice(start, end).matchAll(/^([ \t]*-[ \t]*)(\S[^\r\n]*)/gm);
  return Array.from(examples, ({ 0: line, 1: dash, 2: text, index }) => ({
    line: file.lineOf(start + index),
    text: text.trim(),
    label,
    after: start + index + line.length,
    written: (addition) => file.ending + dash + addition,
  }));
}

/** The same lines as a quoted string, which is how PyYAML writes them. Additions go at its end. */
function inQuotes(file: YamlSource, { range, value, type }: Scalar.Parsed, label: string): Entry[] {
  const lines = String(value);
  const lineOf = (addition: string): string =>
    lines.endsWith("\n") ? `- ${addition}\n` : `\n- ${addition}`;
  // In single quotes a line break is written as a blank line.
  const lineBreak = file.ending.repeat(2) + " ".repeat(file.columnOf(range[0]));
  const escaped = (text: string): string =>
    type === Scalar.QUOTE_DOUBLE
      ? JSON.stringify(text).slice(1, -1)
      : text.replaceAll("'", "''").replace("\n", lineBreak);
  return Array.from(lines.matchAll(/^-[ \t]*(\S[^\r\n]*)/gm), ([, text]) => ({
    line: file.lineOf(range[0]),
    text: text.trim(),
    label,
    after: range[1] - 1,
    written: (addition) => escaped(lineOf(addition)),
  }));
}

/** An addition copies its example's item, metadata included. */
function inList(file: YamlSource, item: ParsedNode, label: string): Entry {
  const scalarIn = (node: unknown): unknown => (isMap(node) ? node.get("text", true) : node);
  const scalar = scalarIn(item);
  if (!isScalar<string>(scalar)) throw file.fault(item.range[0], 'an example needs a "text"');
  const start = file.startOf(item);
  const indentation = file.source.slice(start, file.source.indexOf("-", start));
  return {
    line: file.lineOf(item.range[0]),
    text: scalar.value.trim(),
    label,
    after: file.endOf(item),
    written(addition) {
      const copy = item.clone() as YAMLMap | Scalar;
      (scalarIn(copy) as Scalar).value = addition + (scalar.value.endsWith("\n") ? "\n" : "");
      const bare = { comment: null, commentBefore: null, spaceBefore: false, anchor: undefined };
      visit(copy, { Node: (_, node) => void Object.assign(node, bare) });
      const yaml = new Yaml([copy], { schema: "failsafe" });
      const lines = yaml.toString({ lineWidth: 0, verifyAliasOrder: false }).trimEnd().split("\n");
      return lines.map((line) => file.ending + indentation + line).join("");
    },
  };
}

export function rasaDocument(file: YamlSource, options: ReadOptions): Document {
  const { mark, source } = file;
  const nlu = file.yaml.get("nlu");
  if (!isSeq(nlu))
    throw new NoExamples(`${file.path} is not Rasa NLU data: it has no list under "nlu".`);
  const items = nlu.items as ParsedNode[];
  const startOf = (item?: ParsedNode): number => (item ? file.startOf(item) : source.length);
  return {
    kind: "rasa",
    intents: options.label ?? [],
    *blocks(): Generator<Block> {
      let done = startOf(items[0]);
      yield verbatim(mark + source.slice(0, done), { heads: true });
      for (const [index, item] of items.entries()) {
        const entries = entriesOf(file, item);
        for (const [position, { after, written, ...example }] of entries.entries()) {
          const before = source.slice(done, after);
          const write = (additions: string[]): string =>
            before + additions.map((one) => written(one.replace(/\s*[\r\n]\s*/g, " "))).join("");
          yield { example, continues: position > 0, write };
          done = after;
        }
        const end = Math.max(done, startOf(items[index + 1]));
        yield verbatim(source.slice(done, end), { continues: entries.length > 0 });
        done = end;
      }
    },
  };
}
