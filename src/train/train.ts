import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { countPairs } from "../data/batches.js";
import { type Group, sentencesOf } from "../data/corpus.js";
import { readCorpora, readCorpus } from "../data/read.js";
import { seenShare } from "../data/statistics.js";
import { DivergenceError } from "../engines/torch/adam.js";
import { TorchEngine } from "../engines/torch/engine.js";
import { freshWeights, storedWeights } from "../engines/torch/runner.js";
import { InputError } from "../errors.js";
import { Tokenizer } from "../text/tokenizer.js";
import { learnVocabulary } from "../text/vocabulary.js";
import { CHECKPOINT_FILE, type Checkpoint, initialState, readCheckpoint } from "./checkpoint.js";
import { startFromGlove } from "./glove.js";
import { Learner } from "./learner.js";
import type { ValidationEntry } from "./log.js";
import { type LoopHooks, TrainingLoop } from "./loop.js";
import { encodeGroups, hashOf } from "./prepare.js";
import { loadRecipe, type Recipe } from "./recipe.js";
import { holdsRun, RunFolder } from "./run-folder.js";

export interface TrainOptions extends LoopHooks {
  /** A built-in name, or the path of a YAML file. */
  recipe: string;
  /** Paths of corpora. */
  train: string[];
  valid: string;
  /** The folder for the best model, the checkpoint and the log. */
  out: string;
  /** Changes to the recipe, such as `{ "training.epochs": 3 }`. */
  set?: Record<string, unknown>;
  resume?: boolean;
  overwrite?: boolean;
  device?: "cpu" | "cuda";
  /** Receives notices and warnings, a line each. */
  notify?: (message: string) => void;
}

export interface TrainResult {
  /** False when the signal stopped the run, which can then be resumed. */
  finished: boolean;
  steps: number;
  /** The validation of the model that the folder holds, if it holds one yet. */
  best: ValidationEntry | undefined;
}

/** The names of the settings that differ. */
function differences(saved: unknown, given: unknown, path: string): string[] {
  if (isDeepStrictEqual(saved, given)) return [];
  if (!(saved instanceof Object && given instanceof Object)) return [path];
  const [before, after] = [saved, given] as Record<string, unknown>[];
  return Object.keys(before).flatMap((key) => differences(before[key], after[key], path ? `${path}.${key}` : key));
}

async function checkpointToResume(options: TrainOptions, recipe: Recipe): Promise<Checkpoint | undefined> {
  const { out, resume, overwrite } = options;
  if (resume && overwrite) throw new InputError("Choose one of --resume and --overwrite.");
  const path = join(out, CHECKPOINT_FILE);
  if (!resume) {
    if (overwrite || !holdsRun(out)) return undefined;
    const resumable = existsSync(path) ? "--resume to go on with it, " : "";
    throw new InputError(
      `${out} already holds a model or a run. Use ${resumable}--overwrite to replace it, or another --out.`,
    );
  }
  if (!existsSync(path)) throw new InputError(`There is nothing to resume: ${path} does not exist.`);
  const checkpoint = await readCheckpoint(path);
  // These say how the run is carried out, not what it learns, and may suit another machine.
  const free = ["name", "glove", "glove.file", "training.precision", "training.logEvery", "training.checkpointEvery"];
  const changed = differences(checkpoint.recipe, recipe, "").filter((name) => !free.includes(name));
  if (changed.length > 0) {
    throw new InputError(`The run in ${out} has other settings: ${changed.join(", ")}. Resume it with its own.`);
  }
  return checkpoint;
}

/** Trains a model and keeps the best one in `out`. */
export async function train(options: TrainOptions): Promise<TrainResult> {
  const { out, notify = () => {} } = options;
  const recipe = await loadRecipe(options.recipe, options.set);
  const checkpoint = await checkpointToResume(options, recipe);
  const training = await readCorpora(options.train, notify);
  const validation = (await readCorpus(options.valid, notify)).slice(0, recipe.training.validationRows);
  const dataHash = hashOf(training, validation);
  if (checkpoint && checkpoint.dataHash !== dataHash) {
    throw new InputError(`The run in ${out} has other training or validation data. Resume it with its own.`);
  }
  const seen = seenShare(training, validation);
  if (seen > 0) {
    notify(
      `Warning: ${(100 * seen).toFixed(1)}% of the validation sentences are also trained on, which flatters its scores.`,
    );
  }

  const tokenizer = new Tokenizer(checkpoint?.tokenizer ?? learnVocabulary(sentencesOf(training), recipe.vocabulary));
  const encode = (groups: Group[], subject: string) =>
    encodeGroups(groups, tokenizer, recipe.longestInput, subject, notify);
  const data = {
    training: encode(training, "training"),
    validation: { groups: validation, encoded: encode(validation, "validation") },
  };

  const engine = await TorchEngine.open({ device: options.device, notify });
  const weights = checkpoint ? storedWeights(checkpoint.weights) : freshWeights(recipe.seed);
  const learner = new Learner(engine, recipe, tokenizer, weights, checkpoint?.optimiser);
  const state = checkpoint?.state ?? initialState();
  const credits = options.train.map((path) => ({ name: basename(path), licence: "not stated" }));
  const folder = new RunFolder(out, recipe, dataHash, credits);
  try {
    if (!checkpoint) {
      if (recipe.glove?.file) await startFromGlove(learner, recipe.glove.file, notify);
      else if (recipe.glove)
        notify(
          "Warning: this recipe is meant to start from GloVe. Without --set glove.file=FILE its embeddings start at random.",
        );
      await folder.clear();
      await folder.saveCheckpoint(learner, state);
    }
    await folder.rewriteLog(state);
    const start = checkpoint ? `Resuming ${recipe.name} at step ${state.step}` : `Training ${recipe.name}`;
    notify(
      `${start}: ${countPairs(data.training)} pairs, ${tokenizer.size} tokens, ${learner.precision} on ${engine.device}.`,
    );
    const finished = await new TrainingLoop(learner, recipe, data, folder, state, options).run();
    const best = state.log.findLast((entry): entry is ValidationEntry => entry.kind === "validation" && entry.best);
    return { finished, steps: state.step, best };
  } catch (error) {
    if (!(error instanceof DivergenceError)) throw error;
    throw new Error(
      `Training stopped at step ${state.step + 1}: ${error.message}. The last good checkpoint is kept in ${out}. ` +
        "A lower training.learningRate may help.",
    );
  } finally {
    await learner.dispose();
  }
}
