import { existsSync } from "node:fs";
import { appendFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { DivergenceError } from "../backend/torch/adam.js";
import type { Weights } from "../backend/weights.js";
import { jsonLines } from "../io/files.js";
import { MODEL_FILES, readModel, writeModel } from "../io/folder.js";
import { processors } from "../io/hardware.js";
import { writeSafely } from "../io/write.js";
import { architectureNamed } from "../models/architectures.js";
import {
  decodingSettings,
  FORMAT_VERSION,
  type Manifest,
  rankingSettings,
} from "../models/manifest.js";
import { rounded } from "../numbers.js";
import { CHECKPOINT_FILE, type RunState, writeCheckpoint } from "./checkpoint.js";
import type { LogEntry, ValidationEntry } from "./log.js";
import type { TrainingCorpus } from "./prepare.js";
import type { Recipe } from "./recipe.js";
import { trainingReport } from "./report.js";
import type { Trainer } from "./trainer.js";

const LOG_FILE = "log.jsonl";
const REPORT_FILE = "report.html";
const RUN_FILES = [CHECKPOINT_FILE, ...MODEL_FILES, LOG_FILE, REPORT_FILE];

export function holdsRun(path: string): boolean {
  return RUN_FILES.some((file) => existsSync(join(path, file)));
}

/** Writes a run's best model, checkpoint, log and report. Other files are left alone. */
export class RunFolder {
  constructor(
    private readonly path: string,
    private readonly recipe: Recipe,
    private readonly corpus: TrainingCorpus,
    /** False in all processes but the main one. */
    private readonly writes: boolean,
    /** The training of the model that this run started from. */
    private readonly earlier?: Manifest["training"],
  ) {}

  async clear(): Promise<void> {
    if (!this.writes) return;
    for (const file of RUN_FILES) await rm(join(this.path, file), { force: true });
  }

  /** Truncates the log to the state's entries, since a killed run logs past its checkpoint. */
  async rewriteLog(state: RunState): Promise<void> {
    if (this.writes) await writeSafely(join(this.path, LOG_FILE), jsonLines(state.log));
  }

  async record(state: RunState, entry: LogEntry): Promise<void> {
    state.log.push(entry);
    if (this.writes) await appendFile(join(this.path, LOG_FILE), jsonLines([entry]));
  }

  async saveCheckpoint(trainer: Trainer, state: RunState): Promise<void> {
    if (!this.writes) return;
    const weights = trainer.ownWeights();
    for (const [name, { data }] of weights) {
      if (!Number.isFinite((data as Float32Array).reduce((sum, value) => sum + value, 0)))
        throw new DivergenceError(`${name} overflowed`);
    }
    await writeCheckpoint(join(this.path, CHECKPOINT_FILE), {
      recipe: this.recipe,
      dataHash: this.corpus.hash,
      tokenizer: trainer.tokenizer.definition,
      state,
      weights,
      optimiser: trainer.optimiserState(),
    });
    await writeSafely(join(this.path, REPORT_FILE), await trainingReport(this.recipe, state.log));
  }

  async saveModel(
    trainer: Trainer,
    state: RunState,
    { epoch, scores, refining }: ValidationEntry,
  ): Promise<void> {
    if (!this.writes) return;
    const { name, ...settings } = this.recipe;
    const processor = trainer.engine.device === "cuda" ? "a CUDA GPU" : processors();
    const { size } = trainer.processGroup;
    const processes = size > 1 ? `${size} processes, each on ` : "";
    const judgeRefined =
      refining &&
      settings.task !== "judge" &&
      trainer.generator.network.judges &&
      !architectureNamed(settings.architecture).judgeObjective;
    const credits = [...(this.earlier?.data ?? []), ...this.corpus.credits];
    const manifest: Manifest = {
      format: FORMAT_VERSION,
      architecture: settings.architecture,
      settings: settings.model,
      language: this.corpus.language,
      longestInput: settings.longestInput,
      longestOutput: settings.longestOutput,
      sentinels: trainer.tokenizer.sentinels,
      input: settings.input,
      meaningThreshold: settings.meaningThreshold ?? (judgeRefined ? 0.5 : null),
      fluencyThreshold: settings.fluencyThreshold,
      candidateThresholds: settings.candidateThresholds,
      decoding: settings.decoding ?? decodingSettings.parse({}),
      ranking: settings.ranking ?? rankingSettings.parse({}),
      quantisation: "none",
      training: {
        recipe: name,
        seed: settings.seed,
        steps: state.step,
        epochs: epoch,
        minutes: rounded(state.seconds / 60, 1),
        hardware: `${processes}${processor}, ${trainer.precision}`,
        data: [...new Map(credits.map((credit) => [credit.name, credit])).values()],
        settings,
        validation: scores,
        startedFrom: this.earlier,
      },
    };
    await writeModel(this.path, {
      manifest,
      tokenizer: trainer.tokenizer,
      weights: trainer.ownWeights(),
    });
  }

  async bestWeights(): Promise<Weights> {
    return (await readModel(this.path)).weights;
  }
}
