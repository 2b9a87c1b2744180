import { statSync } from "node:fs";
import { join } from "node:path";
import { DivergenceError } from "../backend/torch/adam.js";
import { freshWeights, storedWeights, type WeightSource } from "../backend/torch/runner.js";
import { sentencesOf } from "../datasets/corpus.js";
import { InputError, type Notify } from "../errors.js";
import { extras } from "../io/extras.js";
import { BUNDLED_JUDGE, BUNDLED_MODEL, folderNamed, readModel } from "../io/folder.js";
import { openTorch } from "../io/libtorch/setup.js";
import { baseWeights } from "../io/pretrained/adapted.js";
import { MANIFEST_FILE, type StoredModel } from "../io/stored-model.js";
import { checkDistinct, withLock } from "../io/write.js";
import { CROSS_ENCODER } from "../models/architectures.js";
import { Tokenizer } from "../tokenizer/tokenizer.js";
import { learnVocabulary } from "../tokenizer/vocabulary.js";
import { CHECKPOINT_FILE, type Checkpoint, initialState } from "./checkpoint.js";
import { launchedRank } from "./distributed/launcher.js";
import { ProcessGroup } from "./distributed/process-group.js";
import { startFromGlove } from "./glove.js";
import type { ValidationEntry } from "./log.js";
import { type LoopHooks, TrainingLoop } from "./loop.js";
import { trainingPlanFor } from "./plan.js";
import { readData, type TrainingCorpus } from "./prepare.js";
import type { Start } from "./pretrained/importer.js";
import { startFromPretrained, withPretrainedShape } from "./pretrained/start.js";
import { loadRecipe, type Recipe } from "./recipe.js";
import { checkpointToResume } from "./resume.js";
import { RunFolder } from "./run-folder.js";
import { Trainer } from "./trainer.js";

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
  /** A model folder to fine-tune, `bundled`, `bundled-judge` or `large`. */
  from?: string;
  resume?: boolean;
  overwrite?: boolean;
  device?: "cpu" | "cuda";
  /** Receives notices and warnings, a line each. */
  notify?: Notify;
}

export interface TrainResult {
  /** False when the signal stopped the run, which can then be resumed. */
  finished: boolean;
  steps: number;
  /** The validation of the model that the folder holds, if it holds one yet. */
  best: ValidationEntry | undefined;
}

async function startingModel({ from, out }: TrainOptions): Promise<StoredModel | undefined> {
  if (from === undefined) return undefined;
  const folder =
    { bundled: BUNDLED_MODEL, "bundled-judge": BUNDLED_JUDGE }[from] ?? folderNamed(from);
  checkDistinct([join(folder, MANIFEST_FILE)], [join(out, MANIFEST_FILE)]);
  return readModel(folder);
}

async function restoredWeights(
  { tokenizer, weights }: Pick<Checkpoint, "tokenizer" | "weights">,
  recipe: Recipe,
  notify: Notify,
): Promise<WeightSource> {
  const base = await baseWeights(recipe.model, tokenizer, notify);
  return (spec) => base?.(spec) ?? storedWeights(weights)(spec);
}

async function newModel(recipe: Recipe, corpus: TrainingCorpus, notify: Notify): Promise<Start> {
  const sentences = sentencesOf(corpus.training);
  if (!recipe.pretrained)
    return {
      tokenizer: learnVocabulary(sentences, recipe.vocabulary),
      weights: freshWeights(recipe.seed),
    };
  return startFromPretrained(
    recipe.pretrained.name,
    recipe,
    { sentences, english: corpus.language === "en" },
    notify,
  );
}

/** Trains a model and keeps the best one in `out`. */
export async function train(options: TrainOptions): Promise<TrainResult> {
  const { out } = options;
  if (statSync(out, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`${out} is a file, and --out must be a folder.`);
  // Of several processes, only the first writes.
  if (launchedRank().rank > 0) return run(options);
  return withLock(join(out, CHECKPOINT_FILE), () => run(options));
}

async function run(options: TrainOptions): Promise<TrainResult> {
  const { out, notify = () => {} } = options;
  const from = await startingModel(options);
  const written = await loadRecipe(options.recipe, options.set, from?.manifest);
  if (written.task === "judge" && written.architecture !== CROSS_ENCODER && !from)
    throw new InputError(`${written.name} fits the judge of a trained model. Name it with --from.`);
  const recipe = await withPretrainedShape(written, notify);
  // The report needs them, and should not be the first to find that they are missing.
  extras(notify);
  const checkpoint = await checkpointToResume(options, recipe);
  const corpus = await readData(options.train, options.valid, recipe, notify);
  if (checkpoint && checkpoint.dataHash !== corpus.hash) {
    throw new InputError(
      `The run in ${out} has other training or validation data. Resume it with its own.`,
    );
  }
  const saved =
    checkpoint ?? (from && { tokenizer: from.tokenizer.definition, weights: from.weights });
  const start = saved
    ? { ...saved, weights: await restoredWeights(saved, recipe, notify) }
    : await newModel(recipe, corpus, notify);
  const tokenizer = new Tokenizer(start.tokenizer);
  const plan = await trainingPlanFor(corpus, tokenizer, recipe, notify);

  const { size, localSize, localRank } = launchedRank();
  const engine = await openTorch({
    device: options.device,
    mpi: size > 1,
    localProcesses: localSize,
    localRank: size > 1 ? localRank : undefined,
    notify,
  });
  const processGroup = size > 1 ? ProcessGroup.join(engine, size) : ProcessGroup.alone(engine);
  // Every rank must have read the folder before rank 0 writes to it.
  processGroup.barrier();
  const trainer = new Trainer(
    engine,
    recipe,
    tokenizer,
    start.weights,
    checkpoint?.optimiser,
    processGroup,
  );
  const state = checkpoint?.state ?? initialState();
  const folder = new RunFolder(out, recipe, corpus, processGroup.isMain, from?.manifest.training);
  try {
    if (!checkpoint) {
      if (recipe.glove) await startFromGlove(trainer, recipe.glove.file, notify);
      await folder.clear();
      await folder.saveCheckpoint(trainer, state);
    }
    await folder.rewriteLog(state);
    const opening = checkpoint
      ? `Resuming ${recipe.name} at step ${state.step}`
      : `Training ${recipe.name}`;
    const processes = size > 1 ? `, in ${size} processes` : "";
    const hardware = `${trainer.precision} on ${engine.device}${processes}`;
    notify(`${opening}: ${plan.pairs} pairs, ${tokenizer.size} tokens, ${hardware}.`);
    const finished = await new TrainingLoop(trainer, recipe, plan, folder, state, options).run();
    const best = state.log.findLast(
      (entry): entry is ValidationEntry => entry.kind === "validation" && entry.best,
    );
    return { finished, steps: state.step, best };
  } catch (error) {
    if (!(error instanceof DivergenceError)) throw error;
    throw new Error(
      `Training stopped at step ${state.step + 1}: ${error.message}. ` +
        `The last good checkpoint is kept in ${out}. A lower training.learningRate may help.`,
    );
  } finally {
    await trainer.dispose();
  }
}
