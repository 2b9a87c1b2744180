import { type Node, type ParseError, parseTree } from "jsonc-parser";
import { InputError } from "../../errors.js";
import { faultAt, type Line, linesIn } from "../../io/lines.js";
import { chooseColumns, ORIGIN_COLUMN } from "./columns.js";
import { type Block, type Document, followedBy, type ReadOptions, verbatim } from "./document.js";
import { Entities } from "./entities.js";
import { edited, pairsInTree, wordListsIn } from "./offset-fields.js";
import { readWhole } from "./whole-file.js";

/** How many rows are read to collect the keys. */
const SAMPLED_ROWS = 100;

/** Each value with its offset. Rows are edited as text, since parsing rounds 64-bit ids. */
function treeOf(path: string, { text, number }: Line): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  if (errors.length > 0) throw faultAt(path, number, "it is not valid JSON");
  if (root?.type !== "object") throw faultAt(path, number, "it is not a JSON object");
  return root;
}

function fieldsOf(root: Node): Map<string, Node> {
  return new Map(root.children?.map(({ children: [key, value] = [] }) => [key.value, value]));
}

type Keys = { text: string; label?: string };

/** `line` holds one object. `joined` writes it with the objects that it gains. */
function blockOf(path: string, line: Line, keys: Keys, joined: (rows: string[]) => string): Block {
  const root = treeOf(path, line);
  const fields = fieldsOf(root);
  const [text, label, origin] = [keys.text, keys.label, ORIGIN_COLUMN].map((key) =>
    key ? fields.get(key) : undefined,
  );
  if (!text || !["string", "null"].includes(text.type))
    throw faultAt(path, line.number, `expected a string under "${keys.text}"`);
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

function keysAmong(
  path: string,
  names: string[],
  options: ReadOptions,
): Keys & { intents: string[] } {
  const { text, label, intents } = chooseColumns(path, names, options);
  return { text: names[text], label: label === undefined ? undefined : names[label], intents };
}

/** An array of objects. Each addition follows its row, with the same spacing before it. */
export async function openJsonArray(path: string, options: ReadOptions): Promise<Document> {
  const { mark, source } = await readWhole(path, options);
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { disallowComments: true });
  const breaksIn = (start: number, end: number): number =>
    source.slice(start, end).split("\n").length - 1;
  const hint = "if it has an object on each line, name it .jsonl";
  if (errors.length > 0)
    throw faultAt(path, 1 + breaksIn(0, errors[0].offset), `it is not valid JSON; ${hint}`);
  const items = root?.type === "array" ? (root.children ?? []) : [];
  if (items.length === 0) throw new InputError(`${path} holds no array of objects; ${hint}.`);
  const sampled = items.slice(0, SAMPLED_ROWS).filter(({ type }) => type === "object");
  const names = [...new Set(sampled.flatMap((item) => [...fieldsOf(item).keys()]))];
  const { intents, ...keys } = keysAmong(path, names, options);
  return {
    kind: "rows",
    intents,
    columns: names,
    indivisible: true,
    *blocks() {
      yield verbatim(mark);
      let [done, number] = [0, 1];
      for (const { offset, length } of items) {
        const [gap, text] = [source.slice(done, offset), source.slice(offset, offset + length)];
        const separator = `,${gap.slice(gap.trimEnd().length)}`;
        number += breaksIn(done, offset);
        const line = { number, mark: "", text, ending: "" };
        yield blockOf(path, line, keys, (rows) => gap + [text, ...rows].join(separator));
        done = offset + length;
        number += breaksIn(offset, done);
      }
      yield verbatim(source.slice(done));
    },
  };
}

export async function openJsonLines(path: string, options: ReadOptions): Promise<Document> {
  const found = new Set<string>();
  let rows = 0;
  for await (const line of linesIn(path, options)) {
    if (line.text.trim() === "") continue;
    for (const key of fieldsOf(treeOf(path, line)).keys()) found.add(key);
    if (++rows === SAMPLED_ROWS) break;
  }
  if (rows === 0) throw new InputError(`${path} is empty.`);
  const names = [...found];
  const { intents, ...keys } = keysAmong(path, names, options);
  return {
    kind: "rows",
    intents,
    columns: names,
    async *blocks() {
      let usualEnding = "\n";
      for await (const line of linesIn(path, options)) {
        if (line.mark) yield verbatim(line.mark);
        usualEnding = line.ending || usualEnding;
        const ending = usualEnding;
        yield line.text.trim() === ""
          ? verbatim(line.text + line.ending)
          : blockOf(path, line, keys, (rows) => followedBy(line.text, rows, line.ending, ending));
      }
    },
  };
}
