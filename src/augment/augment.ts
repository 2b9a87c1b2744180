import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { InputError, type Notify } from "../errors.js";
import { VERSION } from "../io/version.js";
import { checkDistinct, isStream, withOutputs } from "../io/write.js";
import type { Paraphrase, ParaphraseResult } from "../paraphrase/result.js";
import { type ReadOptions, rewordsInPlace } from "./documents/document.js";
import { REVIEW_HEADER, reviewRows } from "./documents/review.js";
import { FileIndex } from "./file-index.js";
import {
  addTo,
  batchesAfter,
  emptySummary,
  type JobOptions,
  type Summary,
  withRowParaphraser,
} from "./job.js";
import { type Output, openOutput, workFilesOf } from "./output.js";
import { isFolder, type NumberedBlock, numberedBlocks, openParts, type Part } from "./parts.js";
import { blocksOfShard, boundsOf, type Shard } from "./shard.js";

export interface FileJob extends ReadOptions, JobOptions {
  out: string;
  /** Whether `out` is to be a sheet of proposals, in place of the augmented file. */
  review?: boolean;
  shard?: Shard;
  resume?: boolean;
  overwrite?: boolean;
  /** The name of what `openEncoder` opens. */
  encoder?: string;
  notify?: Notify;
  onResult?(result: ParaphraseResult, line: number, file: string): void;
  onProgress?(done: number, total: number): void;
}

/** A file to write, and the parts that it is made from. */
type Target = { out: string; parts: Part[] };
/** What a run saves after each batch. The summary includes the earlier targets. */
type State = { blocks: number; summary: Summary; added: string[] };

const WHOLE: Shard = { index: 1, count: 1 };

function asRows(block: NumberedBlock, paraphrases: Paraphrase[]): string {
  return block.write(paraphrases.map(({ text }) => text));
}

function asProposals({ example, row = 0 }: NumberedBlock, paraphrases: Paraphrase[]): string {
  const origin = { row, source: example?.text ?? "", label: example?.label };
  return reviewRows(
    paraphrases.map(({ text, ...scores }) => ({ ...origin, ...scores, paraphrase: text })),
  );
}

/** Streams a file or a folder to `out` with paraphrases added, or writes only those as a sheet. */
export async function augment(path: string, job: FileJob): Promise<Summary> {
  const { out, review, overwrite, shard = WHOLE } = job;
  if (review && existsSync(out) && !isStream(out))
    throw new InputError(`${out} exists, and may hold a review. Move it, or name another file.`);
  const parts = await openParts(path, job);
  if (shard.count > 1 && (isFolder(path) || parts[0].document.indivisible))
    throw new InputError(`The shards of ${path} could not be joined. Save it as JSON Lines.`);
  const targets = review ? [{ out, parts }] : parts.map((one) => ({ out: one.out, parts: [one] }));
  const [inputs, outputs] = [parts.map((part) => part.path), targets.map((one) => one.out)];
  checkDistinct(inputs, [...outputs, ...outputs.flatMap(workFilesOf)]);
  const inPlace = rewordsInPlace(parts[0].document) && !review;
  const settings = inPlace ? { ...job.settings, count: 1 } : job.settings;
  return withOutputs({ inputs, outputs, overwrite }, async () =>
    write(targets, await FileIndex.of(parts, path, job.perLabel), { ...job, settings }),
  );
}

function write(targets: Target[], index: FileIndex, job: FileJob): Promise<Summary> {
  const { settings, review, column, label, encoding, perLabel, encoder, shard = WHOLE } = job;
  const [before, last] = boundsOf(shard, index.rows);
  return withRowParaphraser(index, job, async (rows, { manifest }) => {
    const asked = { ...settings, keep: settings.keep.map(String), signal: undefined };
    const options = [asked, review, column, label, encoding, perLabel, encoder, shard];
    const described = JSON.stringify([VERSION, index.hash, manifest, ...options]);
    const hash = createHash("sha256").update(described).digest("hex");
    const outputs: Output<State>[] = [];
    let summary = emptySummary();
    try {
      for (const { out, parts } of targets) {
        const output = await openOutput<State>(out, hash, job.resume ?? false);
        outputs.push(output);
        for (const form of output.resumed.flatMap(({ added }) => added)) rows.added.add(form);
        const state = output.resumed.at(-1) ?? { blocks: 0, summary };
        summary = state.summary;
        const blocks = numberedBlocks(parts, index.before.get(parts[0]));
        for await (const batch of batchesAfter(
          state.blocks,
          blocksOfShard(blocks, shard, index.rows),
        )) {
          const { results, added } = await rows.paraphrase(batch);
          const written = batch.map((block) =>
            (review ? asProposals : asRows)(block, results.get(block)?.paraphrases ?? []),
          );
          if (review && state.blocks === 0) written.unshift(REVIEW_HEADER);
          for (const [{ example, part }, result] of results)
            job.onResult?.(result, example?.line ?? 0, part.path);
          addTo(summary, batch, results);
          state.blocks += batch.length;
          await output.append(written.join(""), { ...state, added });
          job.onProgress?.(summary.rows, Math.max(summary.rows, last - before));
        }
      }
      // No file takes its name before all are whole, so a stopped run resumes without --overwrite.
      for (const output of outputs) await output.finish();
      return summary;
    } finally {
      for (const output of outputs) await output.close();
    }
  });
}
