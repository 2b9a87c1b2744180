import { InputError } from "../errors.js";
import type { Document, ReadOptions } from "./documents/document.js";
import { chooseFields } from "./documents/fields.js";
import { blockOfJson } from "./documents/json.js";
import { FileIndex } from "./file-index.js";
import {
  addTo,
  batchesAfter,
  emptySummary,
  type JobOptions,
  type Summary,
  withRowParaphraser,
} from "./job.js";
import { numberedBlocks } from "./parts.js";

const NAME = "The list";

export interface AugmentedRows<Row> {
  /** Each row that was given, followed by its additions. */
  rows: (Row & { paraphrase_of?: number })[];
  summary: Summary;
}

const asJson = (value: unknown): string =>
  JSON.stringify(value, (_, one) => (typeof one === "bigint" ? String(one) : one));

/** `row` with the changes that `parsed` has. What JSON cannot hold, such as a date, stays as it is. */
function changed(row: unknown, parsed: unknown): unknown {
  if (asJson(row) === asJson(parsed)) return row;
  if (row === undefined || typeof parsed !== "object" || parsed === null) return parsed;
  const old = row as Record<string, unknown>;
  if (Array.isArray(parsed)) return parsed.map((item, at) => changed(old[at], item));
  const entries = Object.entries(parsed).map(([key, value]) => [key, changed(old[key], value)]);
  return { ...old, ...Object.fromEntries(entries) };
}

/** Treats rows as the lines of a JSON Lines file. */
export async function augmentInMemory<Row extends object>(
  rows: readonly Row[],
  job: JobOptions & ReadOptions,
): Promise<AugmentedRows<Row>> {
  if (!Array.isArray(rows)) throw new InputError("The rows must be an array of objects.");
  const augmented: AugmentedRows<Row> = { rows: [], summary: emptySummary() };
  if (rows.length === 0) return augmented;
  const fields = chooseFields(NAME, rows, job);
  const document: Document = {
    kind: "rows",
    intents: fields.intents,
    columns: fields.names,
    *blocks() {
      for (const [index, row] of rows.entries()) {
        const line = { number: index + 1, mark: "", text: asJson(row) ?? "", ending: "" };
        yield blockOfJson(NAME, line, fields, (additions) => `[${additions.join()}]`);
      }
    },
  };
  const parts = [{ path: NAME, out: "", document }];
  await withRowParaphraser(
    await FileIndex.of(parts, NAME, job.perLabel),
    job,
    async (paraphraser) => {
      for await (const batch of batchesAfter(0, numberedBlocks(parts))) {
        const { results } = await paraphraser.paraphrase(batch);
        addTo(augmented.summary, batch, results);
        for (const block of batch) {
          const row = rows[(block.example?.line ?? 0) - 1];
          const texts = results.get(block)?.paraphrases.map(({ text }) => text) ?? [];
          const additions: unknown[] = JSON.parse(block.write(texts));
          augmented.rows.push(row, ...additions.map((addition) => changed(row, addition) as Row));
        }
      }
    },
  );
  return augmented;
}
