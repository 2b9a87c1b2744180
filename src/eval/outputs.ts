import { z } from "zod";
import { parseJsonLines } from "../datasets/formats/json-lines.js";
import { extensionOf } from "../datasets/read.js";
import { InputError } from "../errors.js";
import { jsonLines, linesOf, readText, writeSafely } from "../io/files.js";
import { faultAt } from "../io/lines.js";
import type { ScoredRow } from "./metrics/scores.js";
import type { Output, System } from "./system.js";

/** A row that `--save-outputs` wrote, or one from `paraphrase --json`, of which the best counts. */
const outputRow = z.union([
  z.object({ output: z.string(), draws: z.array(z.string()).optional() }),
  z
    .object({ paraphrases: z.array(z.object({ text: z.string() })) })
    .transform(({ paraphrases }) => ({ output: paraphrases[0]?.text ?? "" })),
]);

async function readOutputs(path: string): Promise<Output[]> {
  const text = await readText(path);
  if (extensionOf(path) !== ".jsonl") return linesOf(text).map((output) => ({ output }));
  const fault = (line: number, cause: string): InputError => faultAt(path, line, cause);
  return Array.from(parseJsonLines(text, fault), ([line, value]) => {
    const { data } = outputRow.safeParse(value);
    if (!data) throw fault(line, 'expected the string "output", or the list "paraphrases"');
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

/** Writes JSON Lines with sources and draws for `.jsonl`, and otherwise one output a line. */
export function writeOutputs(path: string, rows: ScoredRow[]): Promise<void> {
  if (extensionOf(path) === ".jsonl") return writeSafely(path, jsonLines(rows));
  return writeSafely(path, rows.map(({ output }) => `${output.replace(/\s+/g, " ")}\n`).join(""));
}
