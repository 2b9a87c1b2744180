import { existsSync } from "node:fs";
import { appendFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { DivergenceError } from "../engines/torch/adam.js";
import { architectureNamed } from "../models/architectures.js";
import { MODEL_FILES, readModel, writeModel } from "../store/folder.js";
import { FORMAT_VERSION, type Manifest } from "../store/manifest.js";
import { jsonLines, writeSafely } from "../system/files.js";
import { processors } from "../system/hardware.js";
import type { Weights } from "../tensor/weights.js";
import { CHECKPOINT_FILE, type RunState, writeCheckpoint } from "./checkpoint.js";
import type { Learner } from "./learner.js";
import type { LogEntry, ValidationEntry } from "./log.js";
import type { TrainingCorpus } from "./prepare.js";
import type { Recipe } from "./recipe.js";
import { trainingReport } from "./report.js";

const LOG_FILE = "log.jsonl";
const REPORT_FILE = "report.html";
const RUN_FILES = [CHECKPOINT_FILE, ...MODEL_FILES, LOG_FILE, REPORT_FILE];

export function holdsRun(path: string): boolean {
  return RUN_FILES.some((file) => existsSync(join(path, file)));
}

/** What a run writes: its best model, its checkpoint, its log and its report. Other files in the folder are left alone. */
export class RunFolder {
  constructor(
    private readonly path: string,
    private readonly recipe: Recipe,
    private readonly corpus: TrainingCorpus,
    /** False in all processes of a team but its leader. */
    private readonly writes: boolean,
    /** The training of the model that this run started from. */
    private readonly earlier?: Manifest["training"],
  ) {}

  async clear(): Promise<void> {
    if (!this.writes) return;
    for (const file of RUN_FILES) await rm(join(this.path, file), { force: true });
  }

  /** Cuts the log back to what the state knows, since a killed run logs past its last checkpoint. */
  async rewriteLog(state: RunState): Promise<void> {
    if (this.writes) await writeSafely(join(this.path, LOG_FILE), jsonLines(state.log));
  }

  async record(state: RunState, entry: LogEntry): Promise<void> {
    state.log.push(entry);
    if (this.writes) await appendFile(join(this.path, LOG_FILE), jsonLines([entry]));
  }

  async saveCheckpoint(learner: Learner, state: RunState): Promise<void> {
    if (!this.writes) return;
    const weights = learner.runner.weights();
    for (const [name, { data }] of weights) {
      if (!Number.isFinite((data as Float32Array).reduce((sum, value) => sum + value, 0)))
        throw new DivergenceError(`${name} overflowed`);
    }
    await writeCheckpoint(join(this.path, CHECKPOINT_FILE), {
      recipe: this.recipe,
      dataHash: this.corpus.hash,
      tokenizer: learner.generator.tokenizer.definition,
      state,
      weights,
      optimiser: learner.optimiserState(),
    });
    await writeSafely(join(this.path, REPORT_FILE), await trainingReport(this.recipe, state.log));
  }

  async saveModel(learner: Learner, state: RunState, { epoch, scores, refining }: ValidationEntry): Promise<void> {
    if (!this.writes) return;
    const { name, ...settings } = this.recipe;
    const processor = learner.engine.device === "cuda" ? "a CUDA GPU" : processors();
    const { size } = learner.team;
    const judgeRefined = refining && learner.model.judge && !architectureNamed(settings.architecture).judgeObjective;
    const credits = [...(this.earlier?.data ?? []), ...this.corpus.credits];
    const manifest: Manifest = {
      format: FORMAT_VERSION,
      architecture: settings.architecture,
      settings: settings.model,
      language: this.corpus.language,
      longestInput: settings.longestInput,
      longestOutput: settings.longestOutput,
      sentinels: learner.generator.tokenizer.sentinels,
      meaningThreshold: settings.meaningThreshold ?? (judgeRefined ? 0.5 : null),
      quantisation: "none",
      training: {
        recipe: name,
        seed: settings.seed,
        steps: state.step,
        epochs: epoch,
        minutes: Number((state.seconds / 60).toFixed(1)),
        hardware: `${size > 1 ? `${size} processes, each on ` : ""}${processor}, ${learner.precision}`,
        data: [...new Map(credits.map((credit) => [credit.name, credit])).values()],
        settings,
        validation: scores,
        startedFrom: this.earlier,
      },
    };
    await writeModel(this.path, {
      manifest,
      tokenizer: learner.generator.tokenizer,
      weights: learner.runner.weights(),
    });
  }

  async bestWeights(): Promise<Weights> {
    return (await readModel(this.path)).weights;
  }
}
