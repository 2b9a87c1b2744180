import { crc32 } from "node:zlib";
import type { Weights } from "../backend/weights.js";
import { InputError, messageOf } from "../errors.js";
import { readBytes } from "../io/files.js";
import { decodeSafetensors, encodeSafetensors } from "../io/safetensors.js";
import { writeSafely } from "../io/write.js";
import { checkFormat } from "../models/manifest.js";
import type { TokenizerDefinition } from "../tokenizer/tokenizer.js";
import type { LogEntry } from "./log.js";
import type { Recipe } from "./recipe.js";
import type { Terms } from "./trainer.js";

export const CHECKPOINT_FILE = "checkpoint.safetensors";
const CHECKPOINT_FORMAT = 1;

/** A run's progress. Randomness derives from the seed and these counts, so none is stored. */
export interface RunState {
  /** 0 in the main phase, 1 in the refinement, and past the last phase when the run is over. */
  phase: number;
  phaseStep: number;
  step: number;
  seconds: number;
  /** The score of the model in the folder. Higher is better. */
  bestScore: number | null;
  validationsSinceBest: number;
  /** The terms of the steps since the last entry of the log. */
  unlogged: Terms[];
  log: LogEntry[];
}

export function initialState(): RunState {
  return {
    phase: 0,
    phaseStep: 0,
    step: 0,
    seconds: 0,
    bestScore: null,
    validationsSinceBest: 0,
    unlogged: [],
    log: [],
  };
}

/** All that a run needs to go on. It is one file, so that one rename replaces the whole of it. */
export interface Checkpoint {
  recipe: Recipe;
  /** A hash of the training and validation text. */
  dataHash: string;
  tokenizer: TokenizerDefinition;
  state: RunState;
  weights: Weights;
  optimiser: Weights;
}

export async function writeCheckpoint(
  path: string,
  { weights, optimiser, ...run }: Checkpoint,
): Promise<void> {
  const under = (prefix: string, tensors: Weights): Weights =>
    new Map([...tensors].map(([name, tensor]) => [prefix + name, tensor]));
  const metadata = { run: JSON.stringify({ format: CHECKPOINT_FORMAT, ...run }) };
  const tensors = new Map([...under("model/", weights), ...under("adam/", optimiser)]);
  await writeSafely(path, encodeSafetensors({ weights: tensors, metadata }));
}

export async function readCheckpoint(path: string): Promise<Checkpoint> {
  const bytes = await readBytes(path);
  try {
    const { weights, metadata } = decodeSafetensors(bytes, crc32);
    const run = JSON.parse(metadata.run);
    checkFormat(run, CHECKPOINT_FORMAT, path);
    const under = (prefix: string): Weights =>
      new Map(
        [...weights].flatMap(([name, tensor]) =>
          name.startsWith(prefix) ? [[name.slice(prefix.length), tensor]] : [],
        ),
      );
    return { ...run, weights: under("model/"), optimiser: under("adam/") };
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`${path} is damaged: ${messageOf(error)}.`);
  }
}
