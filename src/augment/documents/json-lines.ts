import { type Node, type ParseError, parseTree } from "jsonc-parser";
import { InputError } from "../../errors.js";
import { faultAt, type Line, linesIn } from "../../io/lines.js";
import { chooseColumns, ORIGIN_COLUMN } from "./columns.js";
import { type Block, type Document, followedBy, type ReadOptions, verbatim } from "./document.js";
import { Entities } from "./entities.js";
import { edited, pairsInTree, wordListsIn } from "./offset-fields.js";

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

function blockOf(
  path: string,
  line: Line,
  keys: { text: string; label?: string },
  usualEnding: string,
): Block {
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
        : { offset: line.text.lastIndexOf("}"), length: 0, content: originField },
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
    write: (additions, row) =>
      followedBy(
        line.text,
        additions.map((addition) => rowOf(addition, row)),
        line.ending,
        usualEnding,
      ),
  };
}

export async function openJsonLines(path: string, options: ReadOptions): Promise<Document> {
  const found = new Set<string>();
  let rows = 0;
  for await (const line of linesIn(path)) {
    if (line.text.trim() === "") continue;
    for (const key of fieldsOf(treeOf(path, line)).keys()) found.add(key);
    if (++rows === SAMPLED_ROWS) break;
  }
  if (rows === 0) throw new InputError(`${path} is empty.`);
  const names = [...found];
  const { text, label, intents } = chooseColumns(path, names, options);
  const keys = { text: names[text], label: label === undefined ? undefined : names[label] };
  return {
    kind: "rows",
    intents,
    columns: names,
    async *blocks() {
      let usualEnding = "\n";
      for await (const line of linesIn(path)) {
        if (line.mark) yield verbatim(line.mark);
        usualEnding = line.ending || usualEnding;
        yield line.text.trim() === ""
          ? verbatim(line.text + line.ending)
          : blockOf(path, line, keys, usualEnding);
      }
    },
  };
}
