import type { Tensor } from "../../backend/ops.js";
import { complement, paddingMask } from "../../nn/masks.js";
import { END } from "../../tokenizer/tokens.js";
import type { TrainingContext } from "../model.js";
import type { EncodedSource } from "./backbone.js";
import type { Discriminator } from "./heads.js";
import { labelLoss, SAME } from "./pair-classifier.js";
import { type RelaxationSettings, relax } from "./relaxation.js";

/** What both consistency losses work on. */
export interface ConsistencyInput {
  encoded: EncodedSource;
  target: Tensor;
  /** Drawn from the prior, as it is when the model is used. */
  latent: Tensor | undefined;
  discriminator: Discriminator;
  /** The discriminator's embedding table. */
  table: Tensor;
  /** The discriminator's encoding of the source. */
  sourceEncoding: Tensor;
}

/** CE(D(sentence, x), same), for a sentence given without its start marker. */
function inconsistency(
  input: ConsistencyInput,
  embedded: Tensor,
  mask: Tensor,
  { ops }: TrainingContext,
): Tensor {
  const { discriminator, table, target, sourceEncoding } = input;
  const start = target.slice(1, 0, 1);
  const encoding = discriminator.encoder.ofEmbeddings(
    ops.concat([ops.embedding(table, start), embedded], 1),
    ops.concat([paddingMask(start), mask], 1),
  );
  return labelLoss(ops, discriminator.classifier.logits(encoding, sourceEncoding), SAME);
}

/** WSC: each target token is replaced by the model's sample with probability `replaceRate`. */
export function wordLevelLoss(
  input: ConsistencyInput,
  settings: RelaxationSettings & { replaceRate: number },
  context: TrainingContext,
): Tensor {
  const { ops, noise } = context;
  const { encoded, target, latent, table } = input;
  const gold = target.slice(1, 1);
  const sampled = relax(encoded.teacherForced(target, latent), settings, context);
  const replaced = noise
    .uniform(ops.shape(gold))
    .greaterThan(1 - settings.replaceRate)
    .unsqueeze(2);
  const mixed = sampled
    .embed(table)
    .mul(replaced)
    .add(ops.embedding(table, gold).mul(complement(replaced)));
  return inconsistency(input, mixed, paddingMask(gold), context);
}

/** Free runs may outlast their targets by this many tokens. */
const EXTRA_STEPS = 3;

/** SSC: a sentence that the model writes freely, up to its first end marker. */
export function sentenceLevelLoss(
  input: ConsistencyInput,
  settings: RelaxationSettings,
  context: TrainingContext,
): Tensor {
  const { ops } = context;
  const { encoded, target, latent, table } = input;
  const steps = ops.shape(target)[1] - 1 + EXTRA_STEPS;
  const written = encoded.freeRun(steps, latent, (logits) => relax(logits, settings, context));
  const mask = [paddingMask(target.slice(1, 0, 1))];
  for (const [step, token] of written.slice(0, -1).entries())
    mask.push(mask[step].mul(complement(token.ids.equal(END))));
  const embedded = ops.concat(
    written.map((token) => token.embed(table)),
    1,
  );
  return inconsistency(input, embedded, ops.concat(mask, 1), context);
}
