import type { WeightSource } from "../../backend/torch/runner.js";
import type { PretrainedCheckpoint } from "../../io/pretrained/checkpoint.js";
import type { TokenizerDefinition } from "../../tokenizer/tokenizer.js";
import type { Recipe } from "../recipe.js";

/** The vocabulary and weights with which a run starts. */
export interface Start {
  tokenizer: TokenizerDefinition;
  weights: WeightSource;
}

/** How one of our architectures starts from a checkpoint of the `transformers` library. */
export interface Importer {
  /** What a message calls such a checkpoint. */
  family: string;
  /** The part of the recipe's `model` section that the checkpoint fixes. */
  settings(checkpoint: PretrainedCheckpoint, recipe: Recipe): Promise<object>;
  start(
    checkpoint: PretrainedCheckpoint,
    recipe: Pick<Recipe, "model" | "vocabulary" | "seed" | "input">,
    corpus: { sentences: string[]; english: boolean },
  ): Promise<Start>;
}
