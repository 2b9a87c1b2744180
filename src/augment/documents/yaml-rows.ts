// A YAML list of rows, such as promptfoo's tests. An addition is its row's text with one value changed.
import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type ParsedNode,
  Scalar,
  stringify,
  visit,
  type YAMLMap,
} from "yaml";
import { ORIGIN_COLUMN } from "./columns.js";
import { type Block, type Document, NoExamples, type ReadOptions, verbatim } from "./document.js";
import { Entities } from "./entities.js";
import { chooseFields, type Fields, type Path, SAMPLED_ROWS } from "./fields.js";
import { type Edit, edited, pairsInTree, treeOfCell, wordListsIn } from "./offset-fields.js";
import type { YamlSource } from "./yaml-source.js";

const HAS_OFFSETS = {
  reason: "offsets",
  message: "its row has entity offsets, which are not recomputed in YAML",
};

/** The file's list: the whole of it, what is under `tests`, or its only list of mappings. */
function rowsOf(file: YamlSource): ParsedNode[] {
  const { contents } = file.yaml;
  const values = isMap(contents) ? contents.items.map(({ value }) => value) : [contents];
  const tests = isMap(contents) && contents.has("tests") ? [contents.get("tests", true)] : values;
  const [list, rival] = tests.flatMap((node) =>
    isSeq(node) && node.items.some(isMap) ? [node] : [],
  );
  if (!list || rival) {
    throw new NoExamples(
      `${file.path} is not Rasa NLU data, with a list under "nlu", and has no one list of rows.`,
    );
  }
  if (list.flow)
    throw file.fault(list.range?.[0] ?? 0, 'write the list with a "- " before each row');
  return list.items as ParsedNode[];
}

function nodeAt(row: ParsedNode, path: Path): ParsedNode | undefined {
  const child = (node: unknown, step: string | number): unknown => {
    if (isSeq(node)) return typeof step === "number" ? node.items.at(step) : undefined;
    return isMap(node) ? node.get(String(step), true) : undefined;
  };
  return path.reduce(child, row) as ParsedNode | undefined;
}

function textAt(file: YamlSource, row: ParsedNode, path: Path): string | undefined {
  const node = nodeAt(row, path);
  const scalar = isAlias(node) ? node.resolve(file.yaml) : node;
  return isScalar(scalar) ? String(scalar.value) : undefined;
}

/** An anchor may be defined only once, so a copy leaves the row's own out. */
function withoutAnchors({ source }: YamlSource, row: YAMLMap.Parsed): Edit[] {
  const edits: Edit[] = [];
  visit(row, {
    Value(_, { anchor, range }) {
      if (!anchor || !range) return;
      const offset = source.lastIndexOf(`&${anchor}`, range[0]);
      edits.push({ offset, length: anchor.length + 1, content: "" });
    },
  });
  return edits;
}

function copyOf(
  file: YamlSource,
  row: YAMLMap.Parsed,
  node: ParsedNode,
  addition: string,
  origin: number,
): string {
  const [start, end] = [file.startOf(row), file.endOf(row)];
  const plain =
    isScalar(node) &&
    node.type === Scalar.PLAIN &&
    !/[,[\]{}]/.test(addition) &&
    stringify(addition, { version: "1.1", lineWidth: 0 }) === `${addition}\n`;
  const replacing = ({ range: [offset, last] }: ParsedNode, content: string): Edit => ({
    offset,
    length: file.source.slice(offset, last).trimEnd().length,
    content,
  });
  const field = `${ORIGIN_COLUMN}: ${origin}`;
  const indentation = " ".repeat(file.columnOf(row.range[0]));
  const earlier = nodeAt(row, [ORIGIN_COLUMN]);
  const added = row.flow
    ? { offset: row.range[0] + 1, length: 0, content: `${field}, ` }
    : { offset: end, length: 0, content: file.ending + indentation + field };
  const edits = [
    replacing(node, plain ? addition : JSON.stringify(addition)),
    earlier ? replacing(earlier, ` ${origin}`) : added,
    ...withoutAnchors(file, row),
  ];
  return edited(
    file.source.slice(start, end),
    edits.map((edit) => ({ ...edit, offset: edit.offset - start })),
  );
}

function blockOf(file: YamlSource, row: ParsedNode, fields: Fields, before: string): Block {
  const [node, text] = [nodeAt(row, fields.text), textAt(file, row, fields.text) ?? ""];
  if (!isMap(row)) return verbatim(before);
  const tree = treeOfCell(JSON.stringify(row.toJSON()).replace(/"(\d{1,9})"/g, "$1"));
  const located = tree && Entities.of(text, pairsInTree(tree, 0), wordListsIn(tree));
  return {
    example: {
      line: file.lineOf(row.range[0]),
      text,
      label: fields.label && textAt(file, row, fields.label)?.trim(),
      added: Number(textAt(file, row, [ORIGIN_COLUMN])) > 0,
      fault: located && HAS_OFFSETS,
    },
    write: (additions, origin) =>
      [
        before,
        ...additions.flatMap((one) => (node ? copyOf(file, row, node, one, origin) : [])),
      ].join(file.ending),
  };
}

export function yamlRowsDocument(file: YamlSource, options: ReadOptions): Document {
  const rows = rowsOf(file);
  const sample = rows.slice(0, SAMPLED_ROWS).map((row) => row.toJS(file.yaml));
  const fields = chooseFields(file.path, sample, options);
  return {
    kind: "rows",
    intents: fields.intents,
    columns: fields.names,
    indivisible: true,
    *blocks() {
      yield verbatim(file.mark);
      let done = 0;
      for (const row of rows) {
        const end = file.endOf(row);
        yield blockOf(file, row, fields, file.source.slice(done, end));
        done = end;
      }
      yield verbatim(file.source.slice(done));
    },
  };
}
