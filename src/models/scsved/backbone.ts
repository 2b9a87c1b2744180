import type { Tensor } from "../../backend/ops.js";
import type { Shortlist } from "../../nn/layers.js";
import type { TrainingContext } from "../model.js";
import type { RelaxedTokens } from "./relaxation.js";

/** A backbone's encoding of a batch of sources. `latent` is [rows, latent], if it has one. */
export interface EncodedSource {
  /** Logits [rows, length − 1, vocabulary] for each token of `target` after its start marker. */
  teacherForced(target: Tensor, latent: Tensor | undefined, shortlist?: Shortlist): Tensor;
  /** Generates `steps` tokens [rows, 1], feeding back `pick` of logits [rows, 1, vocabulary]. */
  freeRun(
    steps: number,
    latent: Tensor | undefined,
    pick: (logits: Tensor) => RelaxedTokens,
  ): RelaxedTokens[];
  /** This encoding, sliced to its first rows. */
  firstRows(rows: number): EncodedSource;
}

/** The encoder-decoder interface that SCSVED's losses use. */
export interface Backbone {
  read(source: Tensor, context: TrainingContext): EncodedSource;
}
