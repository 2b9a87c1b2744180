import type { Tensor } from "../../backend/ops.js";
import type { Shortlist } from "../../nn/layers.js";
import type { TrainingContext } from "../model.js";
import type { RelaxedTokens } from "./relaxation.js";

/** A backbone that has read a batch of sources. `latent` is [rows, latent], or absent for a model without one. */
export interface EncodedSource {
  /** Logits [rows, length − 1, vocabulary] for each token of `target` after its start marker. */
  teacherForced(target: Tensor, latent: Tensor | undefined, shortlist?: Shortlist): Tensor;
  /** Writes `steps` tokens [rows, 1], reading back each one that `pick` makes of logits [rows, 1, vocabulary]. */
  freeRun(
    steps: number,
    latent: Tensor | undefined,
    pick: (logits: Tensor) => RelaxedTokens,
  ): RelaxedTokens[];
  /** The same reading, of the first rows only. */
  firstRows(rows: number): EncodedSource;
}

/** All that SCSVED's losses ask of an encoder and decoder. */
export interface Backbone {
  read(source: Tensor, context: TrainingContext): EncodedSource;
}
