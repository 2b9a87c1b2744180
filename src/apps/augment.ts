// The entry `otherwords/augment`: what the command does, for files and for rows in memory.
import { z } from "zod";
import { applyReview } from "../augment/apply.js";
import { augment as augmentFiles, type FileJob } from "../augment/augment.js";
import { type AugmentedRows, augmentInMemory } from "../augment/in-memory.js";
import type { JobOptions, Summary } from "../augment/job.js";
import type { Shard } from "../augment/shard.js";
import { callback, InputError, type Notify, parseStrictly } from "../errors.js";
import { jobsSetting } from "../io/pool.js";
import { type ParaphraseOptions, paraphraseOptions } from "../paraphrase/options.js";
import { type LoadOptions, openBackend } from "./node.js";

export { InputError } from "../errors.js";
export type { AugmentedRows, Summary };

export interface RowOptions extends ParaphraseOptions, LoadOptions {
  /** A model folder, or `large`. Default: the bundled model. */
  model?: string;
  /** The field of the text, such as `text` or `messages[0].content`. */
  column?: string;
  /** Intents to reword, or the field of the labels. */
  label?: string | string[];
  /** Fills each label up to this many examples, in place of `count` for each row. */
  perLabel?: number;
  /** A sentence encoder, to refuse additions that are nearer to another label. */
  encoder?: string;
}

export interface AugmentOptions extends RowOptions, Pick<FileJob, "onResult" | "onProgress"> {
  /** The file to write, or the folder for a folder. */
  out?: string;
  /** A sheet of proposals to write in its place. */
  review?: string;
  /** A sheet whose accepted rows to merge. It needs no model. */
  apply?: string;
  shard?: Shard;
  resume?: boolean;
  overwrite?: boolean;
  /** Of the input, such as `windows-1252`. Default UTF-8. */
  encoding?: string;
}

const LARGEST_LABEL = 1000;
const name = z.string().optional();

const rowFields = {
  model: name,
  prefix: name,
  judge: name,
  device: z.enum(["cpu", "cuda"]).optional(),
  jobs: jobsSetting.optional(),
  notify: callback<Notify>().optional(),
  column: name,
  label: z
    .array(z.string())
    .or(z.string().transform((one) => [one]))
    .optional(),
  perLabel: z.int().min(1).max(LARGEST_LABEL).optional(),
  encoder: name,
};
const rowOptions = paraphraseOptions.extend(rowFields);
const fileOptions = rowOptions.extend({
  out: name,
  review: name,
  apply: name,
  shard: z
    .strictObject({ index: z.int().min(1), count: z.int() })
    .refine(({ index, count }) => index <= count, "index must be at most count")
    .optional(),
  resume: z.boolean().optional(),
  overwrite: z.boolean().optional(),
  encoding: name,
  onResult: callback<FileJob["onResult"]>().optional(),
  onProgress: callback<FileJob["onProgress"]>().optional(),
});

function jobOf(options: z.infer<typeof rowOptions>): JobOptions {
  const { model, prefix, judge, device, jobs, encoder, perLabel, notify = console.warn } = options;
  const openEncoder = async (named: string): ReturnType<NonNullable<JobOptions["openEncoder"]>> =>
    (await import("../io/sentence-encoder.js")).SentenceEncoder.load(named, notify);
  return {
    settings: z.object(paraphraseOptions.shape).parse(options),
    perLabel,
    openBackend: () => openBackend(model, { prefix, judge, device, jobs, notify }),
    openEncoder: encoder === undefined ? undefined : () => openEncoder(encoder),
  };
}

/** Adds paraphrases to a file of examples or to a folder of them, or rewords text and Markdown. */
export async function augment(path: string, options: AugmentOptions): Promise<Summary> {
  const parsed = parseStrictly(fileOptions, options, "Wrong options");
  const { review, apply, notify = console.warn } = parsed;
  const out = review ?? parsed.out;
  if (out === undefined)
    throw new InputError("Name the file to write with --out, or a sheet with --review.");
  if (apply !== undefined && (review || parsed.shard || parsed.resume))
    throw new InputError("--apply cannot be used with --review, --shard or --resume.");
  if (review && parsed.out)
    notify(`${parsed.out} is not written until the review is merged with --apply.`);
  if (apply !== undefined) return applyReview(path, apply, { ...parsed, out, notify });
  return augmentFiles(path, {
    ...parsed,
    ...jobOf(parsed),
    out,
    notify,
    review: review !== undefined,
  });
}

/** The same for objects, which are read as the lines of a JSON Lines file are. They are not changed. */
export async function augmentRows<Row extends object>(
  rows: readonly Row[],
  options: RowOptions = {},
): Promise<AugmentedRows<Row>> {
  const parsed = parseStrictly(rowOptions, options, "Wrong options");
  return augmentInMemory(rows, { ...parsed, ...jobOf(parsed) });
}
