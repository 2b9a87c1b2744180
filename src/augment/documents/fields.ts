// Fields of nested rows, named as in `messages[0].content`.
import { chooseColumns, placesOf } from "./columns.js";
import type { ReadOptions } from "./document.js";

/** Keys and indices. A negative index counts from the end. */
export type Path = (string | number)[];

export interface Fields {
  names: string[];
  text: Path;
  label?: Path;
  intents: string[];
}

/** How many rows are read to collect the fields. */
export const SAMPLED_ROWS = 100;
const DEEPEST = 8;
const ITEMS_LISTED = 10;

const isNested = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

export function nameOf(path: Path): string {
  return path
    .map((step, at) => (typeof step === "number" ? `[${step}]` : at > 0 ? `.${step}` : step))
    .join("");
}

function parsePath(name: string): Path {
  const steps = name.split(/[.[\]]/).filter(Boolean);
  return steps.map((step) => (/^-?\d+$/.test(step) ? Number(step) : step));
}

function valueAt(row: unknown, path: Path): unknown {
  return path.reduce((value: unknown, step) => {
    if (Array.isArray(value)) return typeof step === "number" ? value.at(step) : undefined;
    return isNested(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }, row);
}

/** The paths to the innermost values. */
function pathsIn(value: unknown, above: Path = []): Path[] {
  if (!isNested(value) || above.length === DEEPEST) return [above];
  const steps = Array.isArray(value)
    ? [...value.slice(0, ITEMS_LISTED).keys()]
    : Object.keys(value);
  return steps.flatMap((step) => pathsIn(value[step], [...above, step]));
}

/** Finds the text and the label among the fields of a file's first rows. */
export function chooseFields(file: string, rows: readonly unknown[], options: ReadOptions): Fields {
  const sample = rows.slice(0, SAMPLED_ROWS).filter(isNested);
  const found = sample.flatMap((row) => [...Object.keys(row).map((key) => [key]), ...pathsIn(row)]);
  const paths = new Map(found.map((path) => [nameOf(path), path]));
  for (const name of [options.column ?? [], options.label ?? []].flat()) {
    const path = parsePath(name);
    const reached = sample.some((row) => typeof valueAt(row, path) === "string");
    if (reached && placesOf([...paths.keys()], name).length === 0) paths.set(name, path);
  }
  const [names, listed] = [[...paths.keys()], [...paths.values()]];
  const { text, label, intents } = chooseColumns(file, names, options);
  return { names, text: listed[text], label: listed[label ?? -1], intents };
}
