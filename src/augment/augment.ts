import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { InputError } from "../errors.js";
import { VERSION } from "../io/version.js";
import { checkDistinct, checkEnding, isStream, withOutputs } from "../io/write.js";
import type { Backend } from "../paraphrase/backend.js";
import { checkStyle, type ParaphraseSettings } from "../paraphrase/options.js";
import { TEXTS_PER_BATCH } from "../paraphrase/paraphraser.js";
import type { ParaphraseResult } from "../paraphrase/result.js";
import { type ReadOptions, rewordsInPlace } from "./documents/document.js";
import { endingsLike, openDocument } from "./documents/open.js";
import { REVIEW_HEADER, reviewRows } from "./documents/review.js";
import { FileIndex, type NumberedBlock, numberedBlocks } from "./file-index.js";
import { type Output, openOutput, workFilesOf } from "./output.js";
import { RowParaphraser } from "./rows.js";
import { blocksOfShard, boundsOf, type Shard } from "./shard.js";

/** Batches are also capped in characters, so that a kill loses little work. */
const CHARACTERS_PER_BATCH = 8000;
const BLOCKS_PER_BATCH = 5000;

export interface AugmentOptions extends ReadOptions {
  out: string;
  /** Whether `out` is to be a sheet of proposals, in place of the augmented file. */
  review?: boolean;
  shard?: Shard;
  resume?: boolean;
  overwrite?: boolean;
  settings: ParaphraseSettings;
  /** Called only after the file has been validated. */
  openBackend(): Promise<Backend>;
  onResult?(line: number, result: ParaphraseResult): void;
  onProgress?(done: number, total: number): void;
}

export interface Summary {
  rows: number;
  additions: number;
  /** The rows that got fewer paraphrases than were asked for, by reason. */
  shortfalls: Record<string, number>;
}

async function* batchesAfter(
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

function asRows(
  block: NumberedBlock,
  { paraphrases }: Pick<ParaphraseResult, "paraphrases">,
): string {
  return block.write(
    paraphrases.map(({ text }) => text),
    block.row ?? 0,
  );
}

function asProposals(
  { example, row = 0 }: NumberedBlock,
  { paraphrases }: Pick<ParaphraseResult, "paraphrases">,
): string {
  const origin = { row, source: example?.text ?? "", label: example?.label };
  return reviewRows(
    paraphrases.map(({ text, ...scores }) => ({ ...origin, ...scores, paraphrase: text })),
  );
}

/** Streams a file to `out` with paraphrases added, or writes only those as a review sheet. */
export async function augment(file: string, options: AugmentOptions): Promise<Summary> {
  const { out, review, overwrite } = options;
  checkDistinct([file], [out, ...workFilesOf(out)]);
  checkEnding(out, review ? [".csv"] : endingsLike(file));
  if (review && existsSync(out) && !isStream(out))
    throw new InputError(`${out} exists, and may hold a review. Move it, or name another file.`);
  return withOutputs({ inputs: [file], outputs: [out], overwrite }, () =>
    writeAugmented(file, options),
  );
}

async function writeAugmented(file: string, options: AugmentOptions): Promise<Summary> {
  const { out, review, column, label, shard = { index: 1, count: 1 } } = options;
  const document = await openDocument(file, options);
  if (document.indivisible && shard.count > 1)
    throw new InputError(`The shards of ${file} could not be joined. Save it as JSON Lines.`);
  const index = await FileIndex.of(document, file);
  const settings =
    rewordsInPlace(document) && !review ? { ...options.settings, count: 1 } : options.settings;
  const backend = await options.openBackend();
  const job = JSON.stringify([
    VERSION,
    index.hash,
    backend.manifest,
    settings,
    review,
    column,
    label,
    options.encoding,
    shard,
  ]);
  let output: Output<{ blocks: number; summary: Summary }> | undefined;
  try {
    checkStyle(settings, backend.manifest);
    output = await openOutput(
      out,
      createHash("sha256").update(job).digest("hex"),
      options.resume ?? false,
    );
    const state = output.resumed ?? {
      blocks: 0,
      summary: { rows: 0, additions: 0, shortfalls: {} },
    };
    const { summary } = state;
    const rowParaphraser = new RowParaphraser(backend, document, index, settings);
    const [before, last] = boundsOf(shard, index.rows);
    for await (const batch of batchesAfter(
      state.blocks,
      blocksOfShard(numberedBlocks(document), shard, index.rows),
    )) {
      const results = await rowParaphraser.paraphrase(batch);
      const written = batch.map((block) =>
        (review ? asProposals : asRows)(block, results.get(block) ?? { paraphrases: [] }),
      );
      if (review && state.blocks === 0) written.unshift(REVIEW_HEADER);
      for (const [{ example }, result] of results) {
        const reason = result.shortfall?.reason;
        summary.additions += result.paraphrases.length;
        if (reason) summary.shortfalls[reason] = (summary.shortfalls[reason] ?? 0) + 1;
        options.onResult?.(example?.line ?? 0, result);
      }
      summary.rows += batch.filter(({ row }) => row !== undefined).length;
      state.blocks += batch.length;
      await output.append(written.join(""), state);
      options.onProgress?.(summary.rows, Math.max(summary.rows, last - before));
    }
    await output.finish();
    return summary;
  } finally {
    await output?.close();
    await backend.dispose();
  }
}
