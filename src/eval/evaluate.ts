import { basename } from "node:path";
import { z } from "zod";
import type { Group } from "../datasets/corpus.js";
import { filesOf, readCorpus } from "../datasets/read.js";
import { callback, InputError, type Notify, parseStrictly } from "../errors.js";
import { searchSettings } from "../generation/text-generator.js";
import { jsonLines } from "../io/files.js";
import { OfflineError } from "../io/hub.js";
import type { EngineOptions } from "../io/open-folder.js";
import { type Jobs, jobsSetting } from "../io/pool.js";
import { DEFAULT_ENCODER, SentenceEncoder } from "../io/sentence-encoder.js";
import { checkEnding, withOutputs, writeOutput } from "../io/write.js";
import { BASELINE_NAMES, type BaselineName, baseline } from "./baselines.js";
import { consensusOf } from "./consensus.js";
import type { DrawCache } from "./draw-cache.js";
import { pValues } from "./metrics/bootstrap.js";
import { type ScoredCorpus, type ScoreReport, scoreCorpus } from "./metrics/corpus.js";
import { PROTOCOL_NAMES, type ProtocolName } from "./metrics/protocols.js";
import type { ScoredRow, Scores } from "./metrics/scores.js";
import { DIVERSITY_DRAWS, modelSystem } from "./model-system.js";
import { OUTPUT_ENDINGS, savedOutputs, writeOutputs } from "./outputs.js";
import { Similarity } from "./similarity.js";
import type { System } from "./system.js";

/** A group's first sentence is its source, and up to this many more are its references. */
const REFERENCES = 4;
const WIDEST_SEARCH = 100;
const ROWS_PER_CHUNK = 1000;

/** Exactly one of `model`, `outputs` and `baseline` says what to score. */
export interface EvaluateOptions extends Omit<EngineOptions, "pool"> {
  /** A model folder, `large`, or a T5 checkpoint. */
  model?: string;
  /** A file with one output for each row. */
  outputs?: string;
  baseline?: BaselineName;
  /** The corpus that the `lookup` and `random` baselines draw on. */
  train?: string;
  /** VarSearch: keep the closest to the source of this many draws. */
  search?: number;
  /** Keep the one of this many draws that is most like the others and least like the source. */
  consensus?: number;
  decoder?: "greedy" | "beam" | "sample";
  beam?: number;
  protocol?: ProtocolName;
  /** A Hugging Face model or a folder. */
  encoder?: string;
  /** False leaves out the one score that needs an encoder. */
  cosine?: boolean;
  seed?: number;
  /** Processes for generation on the CPU, or `auto` for one on each core. Default 1. */
  jobs?: Jobs;
  /** Scores the first rows only. */
  limit?: number;
  saveOutputs?: string;
  /** A JSON Lines file for each row's own scores. */
  rows?: string;
  /** Lets `saveOutputs` and `rows` replace a file. */
  overwrite?: boolean;
  onProgress?: (done: number, total: number) => void;
}

export interface SystemsReport extends Pick<ScoreReport, "signature" | "rows"> {
  /** Each but the first has the p-values of its differences from the first. */
  systems: (Pick<ScoreReport, "scores" | "intervals"> & { name: string; p?: Partial<Scores> })[];
}

const evaluateOptions = z.strictObject({
  ...searchSettings,
  model: z.string().optional(),
  outputs: z.string().optional(),
  overwrite: z.boolean().optional(),
  baseline: z.enum(BASELINE_NAMES).optional(),
  train: z.string().optional(),
  search: z.int().min(1).max(WIDEST_SEARCH).optional(),
  consensus: z.int().min(1).max(WIDEST_SEARCH).optional(),
  protocol: z.enum(PROTOCOL_NAMES).optional(),
  encoder: z.string().optional(),
  cosine: z.boolean().default(true),
  limit: z.int().positive().optional(),
  saveOutputs: z.string().optional(),
  rows: z.string().optional(),
  prefix: z.string().optional(),
  engine: z.enum(["onnx", "torch"]).optional(),
  device: z.enum(["cpu", "cuda"]).optional(),
  jobs: jobsSetting.optional(),
  notify: callback<Notify>().default(() => () => {}),
  onProgress: callback<EvaluateOptions["onProgress"]>().optional(),
});
type Measured = ScoredCorpus & { rows: ScoredRow[] };
type Settled = z.infer<typeof evaluateOptions>;

function checkCombination({
  model,
  outputs,
  baseline,
  search,
  consensus,
  train,
}: EvaluateOptions): void {
  if ([model, outputs, baseline].filter((choice) => choice !== undefined).length !== 1) {
    throw new InputError("Name exactly one of --model, --outputs and --baseline.");
  }
  if (search !== undefined && model === undefined) throw new InputError("--search needs --model.");
  if (consensus !== undefined && (model === undefined || search !== undefined))
    throw new InputError("--consensus needs --model, and excludes --search.");
  if (train !== undefined && baseline === undefined)
    throw new InputError("--train needs --baseline.");
}

async function openSystem(
  all: Group[],
  scored: number,
  options: Settled,
  cache?: DrawCache,
): Promise<System> {
  const { model, outputs, train, search = 1, consensus = 1, decoder, beam, seed, notify } = options;
  if (model !== undefined)
    return modelSystem(
      model,
      Math.max(search, consensus, DIVERSITY_DRAWS),
      { decoder, beam, seed },
      options,
      cache,
    );
  if (outputs !== undefined) return savedOutputs(outputs, all.length, scored);
  return baseline(
    options.baseline ?? "copy",
    all,
    train === undefined ? undefined : await readCorpus(train, notify),
    seed,
  );
}

/** Offline, skips the cosine score, unless `encoder` or `search` was given. */
async function openEncoder({
  encoder,
  search,
  cosine,
  notify,
}: Settled): Promise<SentenceEncoder | undefined> {
  if (!cosine && search === undefined) return undefined;
  try {
    return await SentenceEncoder.load(encoder ?? DEFAULT_ENCODER, notify);
  } catch (error) {
    if (!(error instanceof OfflineError) || encoder !== undefined || search !== undefined)
      throw error;
    notify(`The cosine score is left out: ${error.message}`);
    return undefined;
  }
}

async function measure(
  groups: Group[],
  system: System,
  encoder: SentenceEncoder | undefined,
  options: Settled,
  cache?: DrawCache,
): Promise<Measured> {
  const { search, consensus, cosine, protocol, seed } = options;
  const similarity = encoder && new Similarity(encoder, cache?.vectors);
  const isBertCs = await encoder?.isPaperEncoder();
  const rows: ScoredRow[] = [];
  const cosines: Partial<Scores>[] = [];
  while (rows.length < groups.length) {
    options.onProgress?.(rows.length, groups.length);
    const chunk = groups
      .slice(rows.length, rows.length + ROWS_PER_CHUNK)
      .map(({ sentences }) => sentences);
    const outputs = await system.write(
      chunk.map(([source]) => source),
      rows.length,
    );
    let written: ScoredRow[] = chunk.map(([source, ...others], row) => ({
      source,
      references: others.slice(0, REFERENCES),
      ...outputs[row],
    }));
    if (similarity && search !== undefined) written = await similarity.search(written, search);
    if (consensus !== undefined)
      for (const row of written)
        row.output = consensusOf(
          row.source,
          row.draws?.slice(0, consensus) ?? [],
          row.references.length,
        );
    const scores = similarity && cosine ? await similarity.scores(written) : [];
    cosines.push(
      ...scores.map((score) => (isBertCs ? { cosine: score, bertCs: score } : { cosine: score })),
    );
    rows.push(...written.map((row) => ({ ...row, draws: row.draws?.slice(0, DIVERSITY_DRAWS) })));
  }
  if (options.saveOutputs) await writeOutputs(options.saveOutputs, rows);
  const { report, ...scored } = scoreCorpus(rows, { protocol, seed, intervals: true }, cosines);
  const parts = [
    report.signature,
    system.signature,
    search && `search:${search}`,
    consensus && `consensus:${consensus}`,
    encoder && `encoder:${basename(encoder.name)}`,
  ];
  return { ...scored, rows, report: { ...report, signature: parts.filter(Boolean).join("|") } };
}

/** Scores a model, a file of outputs or a baseline against the references in `file`. */
export function evaluate(file: string, options: EvaluateOptions): Promise<ScoreReport> {
  return evaluateWith(undefined, file, options);
}

/** `cache` must have had `useModel` called for this model, and be used with one encoder. */
export async function evaluateWith(
  cache: DrawCache | undefined,
  file: string,
  given: EvaluateOptions,
): Promise<ScoreReport> {
  return (await measureAll(file, given, [given.outputs], cache))[0].report;
}

/** Scores several files of outputs on the same rows, and tests each against the first. */
export async function compareOutputs(
  file: string,
  outputs: string[],
  options: Omit<EvaluateOptions, "outputs"> = {},
): Promise<SystemsReport> {
  if (options.saveOutputs !== undefined) throw new InputError("--save-outputs takes one system.");
  const measured = await measureAll(file, { ...options, outputs: outputs[0] }, outputs);
  const resampled = measured.map(({ report: { scores }, samples }) => ({ scores, samples }));
  const systems = measured.map(({ report: { scores, intervals } }, at) => ({
    name: outputs[at],
    scores,
    intervals,
    ...(at > 0 && { p: pValues(resampled[at], resampled[0]) }),
  }));
  const { signature, rows } = measured[0].report;
  return { signature, rows, systems };
}

function rowScores({ rows, ofRows }: Measured, system: string | undefined): object[] {
  return ofRows().map((scores, at) => {
    const { source, references, output } = rows[at];
    return { row: at + 1, system, source, references, output, scores };
  });
}

/** `files` has an entry for each system, which is undefined for a model or a baseline. */
async function measureAll(
  file: string,
  given: EvaluateOptions,
  files: (string | undefined)[],
  cache?: DrawCache,
): Promise<Measured[]> {
  const options = parseStrictly(evaluateOptions, given, "Wrong options");
  checkCombination(options);
  const { saveOutputs, rows, overwrite, train } = options;
  checkEnding(saveOutputs, OUTPUT_ENDINGS);
  checkEnding(rows, [".jsonl", ".ndjson"]);
  const inputs = [...filesOf(file), ...files, ...(train ? filesOf(train) : [])];
  return withOutputs({ inputs, outputs: [saveOutputs, rows], overwrite }, async () => {
    const all = await readCorpus(file, options.notify);
    const groups = all.slice(0, options.limit);
    const systems: System[] = [];
    let encoder: SentenceEncoder | undefined;
    try {
      for (const outputs of files)
        systems.push(await openSystem(all, groups.length, { ...options, outputs }, cache));
      encoder = await openEncoder(options);
      const measured: Measured[] = [];
      for (const system of systems)
        measured.push(await measure(groups, system, encoder, options, cache));
      if (rows)
        await writeOutput(
          rows,
          jsonLines(measured.flatMap((one, at) => rowScores(one, files[at]))),
        );
      return measured;
    } finally {
      await encoder?.dispose();
      for (const system of systems) await system.dispose?.();
    }
  });
}
