import { z } from "zod";
import type { Tensor } from "../../backend/ops.js";
import { gaussianKl, sample } from "../../nn/gaussian.js";
import { klPenalty, klSettings, moment, sentenceLoss, stepOf } from "../losses.js";
import type { Batch, Objective, TrainingContext, Update } from "../model.js";
import type { Backbone, EncodedSource } from "./backbone.js";
import { type ConsistencyInput, sentenceLevelLoss, wordLevelLoss } from "./consistency.js";
import type { Discriminator, Heads, LatentHeads, SyntacticEncoder } from "./heads.js";
import { DIFFERENT, labelLoss, pairLoss } from "./pair-classifier.js";
import { relaxationSettings } from "./relaxation.js";

const weight = z.number().nonnegative();

/** A weight of 0 disables its loss term. */
export const objectiveSettings = {
  ...klSettings,
  adversaryWeight: weight,
  wordLevelWeight: weight,
  sentenceLevelWeight: weight,
  discriminatorWeight: weight,
  /** Whether the generator's losses also update the discriminator, biasing it towards "same". */
  jointDiscriminator: z.boolean(),
  /** Discriminator warm-up: the consistency losses start at this point of the second phase. */
  discriminatorAloneUntil: moment.default(0),
  /** The discriminator's learning rate over the generator's, unless they are joint. */
  discriminatorRateFactor: z.number().positive().default(1),
  replaceRate: z.number().min(0).max(1),
  ...relaxationSettings,
  /** Rows per batch for the two consistency losses, which cost several times the rest. */
  consistencyRows: z.int().positive(),
};
export type ObjectiveSettings = z.infer<z.ZodObject<typeof objectiveSettings>>;

/** SCSVED around any backbone. */
export interface Parts extends Heads {
  backbone: Backbone;
  /** The embedding table of the syntactic encoder and the discriminator. */
  table: Tensor;
  /** The trainable parameters of the backbone, the table and the syntactic encoder. */
  generator: Tensor[];
}

/** The terms of the generator's loss, with their weighted sum. */
class Loss {
  readonly terms: Record<string, Tensor> = {};
  private readonly weighted: Tensor[] = [];

  add(name: string, term: Tensor, weighted: Tensor): void {
    this.terms[name] = term;
    this.weighted.push(weighted);
  }

  get total(): Tensor {
    return this.weighted.reduce((sum, term) => sum.add(term));
  }
}

/** One batch's updates: the adversary's, then the discriminator's, then the generator's. */
class Step {
  private readonly loss = new Loss();

  constructor(
    private readonly parts: Parts,
    private readonly settings: ObjectiveSettings,
    private readonly batch: Batch,
    private readonly context: TrainingContext,
  ) {}

  *updates(): Generator<Update> {
    const { backbone, form, discriminator, generator } = this.parts;
    const { ops, refining } = this.context;
    const { source, target, shortlist } = this.batch;

    const latent = form && (yield* this.latentOfTarget(form));
    const encoded = backbone.read(source, this.context);
    const { sum, tokens } = sentenceLoss(
      ops,
      encoded.teacherForced(target, latent, shortlist),
      this.batch,
    );
    const reconstruction = ops.mean(sum.div(tokens));
    this.loss.add("reconstruction", reconstruction, reconstruction);

    const guard = refining ? discriminator : undefined;
    if (guard) yield* this.consistency(guard, encoded);
    const alsoUpdated = guard && this.settings.jointDiscriminator ? guard.tree.tensors() : [];
    yield {
      parameters: [...generator, ...alsoUpdated],
      total: this.loss.total,
      terms: this.loss.terms,
    };
  }

  /** Adds the KL term and L_fool, after updating the adversary. Returns z ~ q(z | y). */
  private *latentOfTarget({
    syntax,
    adversary,
    adversaryReads,
  }: LatentHeads): Generator<Update, Tensor> {
    const { parts, settings, batch, context, loss } = this;
    const { ops } = context;
    const encoding = syntax.encoder.ofTokens(parts.table, batch.target);
    const posterior = syntax.posterior.forward(encoding);
    const latent = sample(posterior, this.priorNoise(syntax));
    const kl = ops.mean(gaussianKl(posterior));
    loss.add("kl", kl, klPenalty(kl, settings, context));
    if (settings.adversaryWeight === 0) return latent;

    const ofSource = syntax.encoder.ofTokens(parts.table, batch.source);
    const [first, second] =
      adversaryReads === "encoding"
        ? [ofSource, encoding]
        : [sample(syntax.posterior.forward(ofSource), this.priorNoise(syntax)), latent];
    const judged = pairLoss(ops, adversary, ops.detach(first), ops.detach(second));
    yield {
      parameters: adversary.tree.tensors(),
      total: judged.loss.mul(settings.adversaryWeight),
      terms: { adversary: judged.loss, adversaryAccuracy: judged.accuracy },
    };
    const fool = labelLoss(ops, adversary.logits(first, second), DIFFERENT);
    loss.add("fool", fool, fool.mul(settings.adversaryWeight));
    return latent;
  }

  /** Trains the discriminator on real pairs, and adds the generator's consistency losses. */
  private *consistency(discriminator: Discriminator, encoded: EncodedSource): Generator<Update> {
    const { parts, settings, batch, context, loss } = this;
    const { ops } = context;
    const { jointDiscriminator, discriminatorWeight, wordLevelWeight, sentenceLevelWeight } =
      settings;
    // Detached, or the generator could lower its loss by changing the discriminator's input.
    const table = jointDiscriminator ? parts.table : ops.detach(parts.table);
    const encode = (tokens: Tensor): Tensor => discriminator.encoder.ofTokens(table, tokens);

    const judged = pairLoss(
      ops,
      discriminator.classifier,
      encode(batch.source),
      encode(batch.target),
    );
    const total = judged.loss.mul(discriminatorWeight);
    loss.terms.discriminatorAccuracy = judged.accuracy;
    if (jointDiscriminator) loss.add("discriminator", judged.loss, total);
    else {
      const rateFactor = settings.discriminatorRateFactor;
      yield {
        parameters: discriminator.tree.tensors(),
        total,
        terms: { discriminator: judged.loss },
        rateFactor,
      };
    }
    if (context.phaseStep < stepOf(settings.discriminatorAloneUntil, context.phaseLength)) return;
    if (wordLevelWeight === 0 && sentenceLevelWeight === 0) return;

    const rows = settings.consistencyRows;
    const input: ConsistencyInput = {
      encoded: encoded.firstRows(rows),
      target: batch.target.slice(0, 0, rows),
      latent: parts.form && this.priorNoise(parts.form.syntax).slice(0, 0, rows),
      discriminator,
      table,
      sourceEncoding: encode(batch.source.slice(0, 0, rows)),
    };
    if (wordLevelWeight > 0) {
      const wordLevel = wordLevelLoss(input, settings, context);
      loss.add("wordLevel", wordLevel, wordLevel.mul(wordLevelWeight));
    }
    if (sentenceLevelWeight > 0) {
      const sentenceLevel = sentenceLevelLoss(input, settings, context);
      loss.add("sentenceLevel", sentenceLevel, sentenceLevel.mul(sentenceLevelWeight));
    }
  }

  private priorNoise({ latentWidth }: SyntacticEncoder): Tensor {
    const { ops, noise } = this.context;
    return noise.normal([ops.shape(this.batch.target)[0], latentWidth]);
  }
}

export function scsvedObjective(parts: Parts, settings: ObjectiveSettings): Objective {
  return (batch, context) => new Step(parts, settings, batch, context).updates();
}
