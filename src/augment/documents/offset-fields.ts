// Finds the fields of a row that may locate an entity in its text.
import { type Node, parseTree } from "jsonc-parser";

/** A value of a row, and where it is written. `cell` is its column, or 0 in a line of JSON. */
export interface Field {
  name: string;
  value: unknown;
  cell: number;
  offset: number;
  length: number;
}

export interface OffsetPair {
  start: Field;
  /** Absent where a length is given in its place, which a rewording does not change. */
  end?: Field;
  /** The value of `end`, or of the start plus the length. */
  limit: number;
  /** The strings beside it, one of which may be the entity's value. */
  siblings: string[];
  /** Whether its names or its place show that it is an entity's, and not a time or the like. */
  named: boolean;
}

const START = /start|begin|^from$|^offset$/i;
const END = /end|stop|^to$/i;
const LENGTH = /len(gth)?$/i;
const OF_ENTITY = /entit|slot|span|offset|char|index|pos|annotation|mention|labels|^ents?$|^ner/i;

const isIndex = ({ value }: Field): boolean => Number.isInteger(value) && Number(value) >= 0;
const stemOf = (name: string, role: RegExp): string => name.replace(role, "").toLowerCase();

/** The pairs among the fields of one object or row. `place` names what holds them. */
export function pairsAmong(fields: Field[], place: string): OffsetPair[] {
  const siblings = fields.flatMap(({ value }) => (typeof value === "string" ? value : []));
  const named = OF_ENTITY.test(place) || fields.some(({ name }) => OF_ENTITY.test(name));
  const indices = fields.filter(isIndex);
  return indices.flatMap((start): OffsetPair[] => {
    if (!START.test(start.name)) return [];
    const partner = (role: RegExp): Field | undefined =>
      indices.find(
        ({ name }) => role.test(name) && stemOf(name, role) === stemOf(start.name, START),
      );
    const [end, length] = [partner(END), partner(LENGTH)];
    if (end) return [{ start, end, limit: Number(end.value), siblings, named }];
    return length
      ? [{ start, limit: Number(start.value) + Number(length.value), siblings, named }]
      : [];
  });
}

/** The pairs at or below a node of JSON: in objects, and in lists such as spaCy's [0, 5, "CITY"]. */
export function pairsInTree(node: Node, cell: number, place: string = ""): OffsetPair[] {
  const entries = (node.children ?? []).flatMap((child): [string, Node][] => {
    const [key, value] = child.children ?? [];
    return node.type === "array" ? [["", child]] : value ? [[key.value, value]] : [];
  });
  const fields = entries.map(([name, { value, offset, length }]) => ({
    name,
    value,
    cell,
    offset,
    length,
  }));
  const below = entries.flatMap(([name, child]) => pairsInTree(child, cell, name || place));
  if (node.type !== "array") return [...pairsAmong(fields, place), ...below];
  const [start, end, ...others] = fields.filter(isIndex);
  if (!end || others.length > 0 || fields.length > 4) return below;
  const labelled = fields.length > 2 && node.parent?.type === "array";
  const listed = [
    { ...start, name: "start" },
    { ...end, name: "end" },
    ...fields.filter((field) => !isIndex(field)),
  ];
  return pairsAmong(listed, labelled ? "spans" : place);
}

/** A cell's JSON, or its Python literal as pandas writes one, at the same offsets. */
export function treeOfCell(cell: string): Node | undefined {
  if (!/^\s*[[{(]/.test(cell)) return undefined;
  const json = cell.replace(
    /"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|[()]/g,
    (token, inner?: string) =>
      inner === undefined
        ? ({ "(": "[", ")": "]" }[token] ?? token)
        : `"${inner.replaceAll('"', "'")}"`,
  );
  return parseTree(json);
}

/** Every list of strings at or below a node. */
export function wordListsIn(node: Node): string[][] {
  const { type, children = [] } = node;
  const isWords = type === "array" && children.every((child) => child.type === "string");
  return isWords ? [children.map(({ value }) => value)] : children.flatMap(wordListsIn);
}

export interface Edit extends Pick<Field, "offset" | "length"> {
  content: string;
}

export function edited(text: string, edits: Edit[]): string {
  return edits
    .toSorted((a, b) => b.offset - a.offset)
    .reduce(
      (partly, { offset, length, content }) =>
        partly.slice(0, offset) + content + partly.slice(offset + length),
      text,
    );
}
