import { z } from "zod";
import { parseJsonLines } from "../datasets/formats/json-lines.js";
import { extensionOf } from "../datasets/read.js";
import { InputError } from "../errors.js";
import { jsonLines, linesOf, readText } from "../io/files.js";
import { writeOutput } from "../io/write.js";
import type { ScoredRow } from "./metrics/scores.js";
import type { Output, System } from "./system.js";

/** A row that `--save-outputs` wrote, or one from `paraphrase --json`, of which the best counts. */
const outputRow = z.union([
  z.object({ output: z.string(), draws: z.array(z.string()).optional() }),
  z
    .object({ paraphrases: z.array(z.object({ text: z.string() })) })
    .transform(({ paraphrases }) => ({ output: paraphrases[0]?.text ?? "" })),
]);

const JSON_LINES = [".jsonl", ".ndjson"];
const EXPECTED = 'expected the string "output", or the list "paraphrases"';

/** The items of a JSON array, or undefined if the text is not one. */
function itemsOf(text: string): unknown[] | undefined {
  try {
    const value = JSON.parse(text);
    return Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

async function readOutputs(path: string): Promise<Output[]> {
  const [text, ending] = [await readText(path), extensionOf(path)];
  if ([".csv", ".tsv", ".xlsx"].includes(ending))
    throw new InputError(
      `${path} is a table. Give one output a line in a .txt file, or JSON Lines.`,
    );
  if (![...JSON_LINES, ".json"].includes(ending))
    return linesOf(text).map((output) => ({ output }));
  const items = ending === ".json" ? itemsOf(text) : undefined;
  const fault = (place: number, cause: string): InputError =>
    new InputError(`${path}, ${items ? "item" : "line"} ${place}: ${cause}.`);
  const rows =
    items?.map((item, at): [number, unknown] => [at + 1, item]) ?? parseJsonLines(text, fault);
  return Array.from(rows, ([place, value]) => {
    const { data } = outputRow.safeParse(typeof value === "string" ? { output: value } : value);
    if (!data) throw fault(place, EXPECTED);
    return data;
  });
}

/** Another tool's outputs: one for all `rows` of the test file, or for the first `scored`. */
export async function savedOutputs(path: string, rows: number, scored: number): Promise<System> {
  const outputs = await readOutputs(path);
  // Ignore extra blank lines at the end of the file.
  while (outputs.length > rows && outputs[outputs.length - 1].output.trim() === "") outputs.pop();
  if (outputs.length !== rows && outputs.length !== scored) {
    throw new InputError(
      `${path} has ${outputs.length} outputs, but there are ${scored} rows of references. ` +
        "Each row needs one.",
    );
  }
  return {
    signature: "outputs:file",
    write: async (sources, offset) => outputs.slice(offset, offset + sources.length),
  };
}

export const OUTPUT_ENDINGS = [...JSON_LINES, ".json", ".txt", ".text"];

/** Writes JSON with sources and draws where the ending says so, and otherwise one output a line. */
export function writeOutputs(path: string, rows: ScoredRow[]): Promise<void> {
  const ending = extensionOf(path);
  if (JSON_LINES.includes(ending)) return writeOutput(path, jsonLines(rows));
  if (ending === ".json") return writeOutput(path, `${JSON.stringify(rows, null, 2)}\n`);
  return writeOutput(path, rows.map(({ output }) => `${output.replace(/\s+/g, " ")}\n`).join(""));
}
