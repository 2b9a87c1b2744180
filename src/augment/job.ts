// What a run does whatever it writes to: it opens the models, and paraphrases blocks in batches.
import type { Backend } from "../paraphrase/backend.js";
import { checkControls } from "../paraphrase/options.js";
import { TEXTS_PER_BATCH } from "../paraphrase/paraphraser.js";
import type { ParaphraseResult } from "../paraphrase/result.js";
import type { Embedder } from "../scoring/embedder.js";
import type { FileIndex } from "./file-index.js";
import { labelCheck } from "./label-check.js";
import type { NumberedBlock } from "./parts.js";
import { RowParaphraser, type RowSettings } from "./rows.js";

/** Batches are also capped in characters, so that a kill loses little work. */
const CHARACTERS_PER_BATCH = 8000;
const BLOCKS_PER_BATCH = 5000;

export interface JobOptions extends Omit<RowSettings, "checkLabel"> {
  /** These are called only after the input has been validated. */
  openBackend(): Promise<Backend>;
  openEncoder?(): Promise<Embedder & { dispose(): Promise<void> }>;
}

export interface Summary {
  rows: number;
  additions: number;
  /** The rows that got fewer paraphrases than were asked for, by reason. */
  shortfalls: Record<string, number>;
}

export function emptySummary(): Summary {
  return { rows: 0, additions: 0, shortfalls: {} };
}

export function addTo(
  summary: Summary,
  batch: NumberedBlock[],
  results: Map<NumberedBlock, ParaphraseResult>,
): void {
  summary.rows += batch.filter(({ row }) => row !== undefined).length;
  for (const { paraphrases, shortfall } of results.values()) {
    summary.additions += paraphrases.length;
    if (shortfall)
      summary.shortfalls[shortfall.reason] = (summary.shortfalls[shortfall.reason] ?? 0) + 1;
  }
}

export async function withRowParaphraser<Result>(
  index: FileIndex,
  { openBackend, openEncoder, settings, perLabel }: JobOptions,
  work: (rows: RowParaphraser, backend: Backend) => Promise<Result>,
): Promise<Result> {
  const backend = await openBackend();
  let encoder: Awaited<ReturnType<NonNullable<typeof openEncoder>>> | undefined;
  try {
    checkControls(settings, backend.manifest);
    encoder = index.labels.size > 1 ? await openEncoder?.() : undefined;
    const checkLabel = encoder && (await labelCheck(index, encoder));
    return await work(
      new RowParaphraser(backend, index, { settings, perLabel, checkLabel }),
      backend,
    );
  } finally {
    await encoder?.dispose();
    await backend.dispose();
  }
}

export async function* batchesAfter(
  done: number,
  blocks: AsyncIterable<NumberedBlock>,
): AsyncGenerator<NumberedBlock[]> {
  let [batch, seen, rows, characters] = [[] as NumberedBlock[], 0, 0, 0];
  for await (const block of blocks) {
    if (seen++ < done) continue;
    batch.push(block);
    rows += Number(block.row !== undefined);
    characters += block.example?.text.length ?? 0;
    if (
      rows < TEXTS_PER_BATCH &&
      characters < CHARACTERS_PER_BATCH &&
      batch.length < BLOCKS_PER_BATCH
    )
      continue;
    yield batch;
    [batch, rows, characters] = [[], 0, 0];
  }
  yield batch;
}
