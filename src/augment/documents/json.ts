import { getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { faultAt, type Line, linesIn } from "../../io/lines.js";
import { ORIGIN_COLUMN } from "./columns.js";
import {
  type Block,
  type Document,
  followedBy,
  NoExamples,
  type ReadOptions,
  verbatim,
} from "./document.js";
import { Entities } from "./entities.js";
import { chooseFields, type Fields, nameOf, type Path, SAMPLED_ROWS } from "./fields.js";
import { edited, pairsInTree, wordListsIn } from "./offset-fields.js";
import { readWhole } from "./whole-file.js";

/** Each value with its offset. Rows are edited as text, since parsing rounds 64-bit ids. */
function treeOf(path: string, { text, number }: Line): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  if (errors.length > 0) throw faultAt(path, number, "it is not valid JSON");
  if (root?.type !== "object") throw faultAt(path, number, "it is not a JSON object");
  return root;
}

function nodeAt(root: Node | undefined, path: Path): Node | undefined {
  const child = (node: Node | undefined, step: string | number): Node | undefined => {
    if (node?.type === "array")
      return typeof step === "number" ? node.children?.at(step) : undefined;
    const property = node?.children?.findLast(({ children }) => children?.[0].value === `${step}`);
    return property?.children?.[1];
  };
  return path.reduce(child, root);
}

/** `line` holds one object. `joined` writes it with the objects that it gains. */
export function blockOfJson(
  path: string,
  line: Line,
  fields: Fields,
  joined: (rows: string[]) => string,
): Block {
  const root = treeOf(path, line);
  const [text, label, origin] = [fields.text, fields.label, [ORIGIN_COLUMN]].map(
    (steps) => steps && nodeAt(root, steps),
  );
  if (!text || !["string", "null"].includes(text.type)) {
    if (fields.text.length === 1)
      throw faultAt(path, line.number, `expected a string under "${nameOf(fields.text)}"`);
    // Rows of tests differ in what they nest, so one without the field stays as it is.
    return { example: { line: line.number, text: "" }, write: () => joined([]) };
  }
  const sourceOf = ({ offset, length }: Node): string => line.text.slice(offset, offset + length);
  const space = line.text[text.offset - 1] === " " ? " " : "";
  const entities = Entities.of(text.value ?? "", pairsInTree(root, 0), wordListsIn(root));

  const rowOf = (addition: string, row: number): string => {
    const originField = `,${space}"${ORIGIN_COLUMN}":${space}${row}`;
    const edits = [
      { offset: text.offset, length: text.length, content: JSON.stringify(addition) },
      origin
        ? { offset: origin.offset, length: origin.length, content: String(row) }
        : {
            offset: line.text.slice(0, line.text.lastIndexOf("}")).trimEnd().length,
            length: 0,
            content: originField,
          },
    ];
    return edited(line.text, [...edits, ...(entities?.editsFor(addition) ?? [])]);
  };
  return {
    example: {
      line: line.number,
      text: text.value ?? "",
      label: label && (label.type === "string" ? label.value.trim() : sourceOf(label)),
      entities,
      added: Boolean(origin?.value),
    },
    write: (additions, row) => joined(additions.map((addition) => rowOf(addition, row))),
  };
}

/** The file's list: the whole of it, what is under `tests`, or its only list of objects. */
function rowsOf(root: Node | undefined): Node[] {
  const values =
    root?.type === "object" ? root.children?.map(({ children }) => children?.[1]) : [root];
  const tests = nodeAt(root, ["tests"]);
  const lists = (tests ? [tests] : (values ?? [])).filter(
    (node) => node?.type === "array" && node.children?.some(({ type }) => type === "object"),
  );
  return lists.length === 1 ? (lists[0]?.children ?? []) : [];
}

/** An array of objects. Each addition follows its row, with the same spacing before it. */
export async function openJsonArray(path: string, options: ReadOptions): Promise<Document> {
  const { mark, source } = await readWhole(path, options);
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { disallowComments: true });
  const breaksIn = (start: number, end: number): number =>
    source.slice(start, end).split("\n").length - 1;
  const hint = "if it has an object on each line, name it .jsonl";
  if (errors.length > 0) {
    const fault = faultAt(path, 1 + breaksIn(0, errors[0].offset), `it is not valid JSON; ${hint}`);
    throw root?.type === "array" ? fault : new NoExamples(fault.message);
  }
  const items = rowsOf(root);
  if (items.length === 0) throw new NoExamples(`${path} holds no one array of objects; ${hint}.`);
  const fields = chooseFields(path, items.slice(0, SAMPLED_ROWS).map(getNodeValue), options);
  return {
    kind: "rows",
    intents: fields.intents,
    columns: fields.names,
    indivisible: true,
    *blocks() {
      yield verbatim(mark);
      let [done, number] = [0, 1];
      for (const { offset, length } of items) {
        const [gap, text] = [source.slice(done, offset), source.slice(offset, offset + length)];
        const separator = `,${gap.slice(gap.trimEnd().length)}`;
        number += breaksIn(done, offset);
        const line = { number, mark: "", text, ending: "" };
        yield blockOfJson(path, line, fields, (rows) => gap + [text, ...rows].join(separator));
        done = offset + length;
        number += breaksIn(offset, done);
      }
      yield verbatim(source.slice(done));
    },
  };
}

export async function openJsonLines(path: string, options: ReadOptions): Promise<Document> {
  const sample: unknown[] = [];
  for await (const line of linesIn(path, options)) {
    if (line.text.trim() !== "") sample.push(getNodeValue(treeOf(path, line)));
    if (sample.length === SAMPLED_ROWS) break;
  }
  if (sample.length === 0) throw new NoExamples(`${path} is empty.`);
  const fields = chooseFields(path, sample, options);
  return {
    kind: "rows",
    intents: fields.intents,
    columns: fields.names,
    async *blocks() {
      let usualEnding = "\n";
      for await (const line of linesIn(path, options)) {
        if (line.mark) yield verbatim(line.mark);
        usualEnding = line.ending || usualEnding;
        const ending = usualEnding;
        yield line.text.trim() === ""
          ? verbatim(line.text + line.ending)
          : blockOfJson(path, line, fields, (rows) =>
              followedBy(line.text, rows, line.ending, ending),
            );
      }
    },
  };
}
