import { groupsOf } from "../backend/buckets.js";
import { Random } from "../backend/random.js";
import {
  batchesOf,
  countPairs,
  type EncodedGroup,
  type Pair,
  pairsOf,
} from "../datasets/batches.js";
import type { Group } from "../datasets/corpus.js";
import { InputError, type Notify } from "../errors.js";
import { architectureNamed, CROSS_ENCODER } from "../models/architectures.js";
import { normaliseForJudge } from "../scoring/judge.js";
import type { Tokenizer } from "../tokenizer/tokenizer.js";
import { joinPair } from "../tokenizer/tokens.js";
import { annotatorFor } from "./annotate.js";
import { packedBatches, packedRows } from "./packed-rows.js";
import { encodeGroups, type TrainingCorpus } from "./prepare.js";
import type { Recipe } from "./recipe.js";
import { maskGroup } from "./sentinel-masking.js";
import type { Trainer, TrainingPosition } from "./trainer.js";
import { type Measured, validateGenerator, validateJudge, validationLoss } from "./validation.js";

/** A run's training batches and its validation. */
export interface TrainingPlan {
  /** The number of pairs, or of packed rows, in an epoch. */
  pairs: number;
  batches(random: Random): Pair[][];
  validate(trainer: Trainer, position: TrainingPosition): Promise<Measured>;
}

/** Decoding is slow in a large model, so its validation generates for the first rows only. */
const GENERATED_ROWS = 200;

type Labels = NonNullable<Pair["labels"]>;
type LabelledGroups = { labels: Labels; groups: EncodedGroup[] };

function labelsOf({ different, fluent }: Group): Labels {
  return [Number(!different), Number(fluent ?? -1)];
}

function packedPlan(
  corpus: TrainingCorpus,
  tokenizer: Tokenizer,
  recipe: Recipe,
  notify: Notify,
): TrainingPlan {
  const { batchSize } = recipe.training;
  const rowsOf = (subject: "training" | "validation", seed: number): Pair[] => {
    const random = new Random(seed, "packing", subject);
    const context = { tokenizer, recipe, english: corpus.language === "en", random };
    return packedRows(corpus[subject], context, subject, notify);
  };
  // The validation rows ignore the seed, so that the losses of different runs compare.
  const [training, validation] = [rowsOf("training", recipe.seed), rowsOf("validation", 0)];
  return {
    pairs: training.length,
    batches: (random) => packedBatches(training, batchSize, random),
    async validate(trainer, position) {
      const random = new Random("validation");
      const batches = packedBatches(validation, batchSize, random);
      const terms = validationLoss(trainer, batches, position, random);
      const sample = corpus.validation.slice(0, GENERATED_ROWS);
      return { terms, ...(await validateGenerator(trainer.generator, sample, recipe.seed)) };
    },
  };
}

export async function trainingPlanFor(
  corpus: TrainingCorpus,
  tokenizer: Tokenizer,
  recipe: Recipe,
  notify: Notify,
): Promise<TrainingPlan> {
  if (architectureNamed(recipe.architecture).packsTargets)
    return packedPlan(corpus, tokenizer, recipe, notify);
  const { batchSize, direction, sentinelRate } = recipe.training;
  const masking = {
    sentinels: tokenizer.sentinels,
    wordRate: sentinelRate,
    english: corpus.language === "en",
  };
  const maskingRandom = new Random(recipe.seed, "sentinels");
  const [maskedTraining, held] = [corpus.training, corpus.validation].map((groups) =>
    groups.map((group) => maskGroup(group, masking, maskingRandom)),
  );
  const crossEncoder = recipe.architecture === CROSS_ENCODER;

  /** The groups of each combination of labels, paraphrases first. */
  const encode = (groups: Group[], subject: string): LabelledGroups[] => {
    const missing = [1, 0].find((label) => !groups.some((group) => labelsOf(group)[0] === label));
    if (recipe.task === "judge" && missing !== undefined)
      throw new InputError(
        `A judge needs both labels, and the ${subject} data has no row labelled ${missing}.`,
      );
    const shown = crossEncoder
      ? groups.map((group) => ({ ...group, sentences: group.sentences.map(normaliseForJudge) }))
      : groups;
    return groupsOf(shown, (group) => String(labelsOf(group)))
      .map((alike) => ({
        labels: labelsOf(alike[0]),
        groups: encodeGroups(alike, tokenizer, recipe.longestInput, subject, notify),
      }))
      .sort((a, b) => b.labels[0] - a.labels[0]);
  };
  const annotated = await annotatorFor(recipe, tokenizer, notify);
  const prepared = (pair: Pair): Pair =>
    crossEncoder ? { source: joinPair(pair.source, pair.target), target: [] } : annotated(pair);
  const batchesIn = (sets: LabelledGroups[], way: typeof direction, random: Random): Pair[][] => {
    const pairs = sets.flatMap(({ labels, groups }) =>
      pairsOf(groups, way, random).map((pair) => ({ ...prepared(pair), labels })),
    );
    return batchesOf(pairs, batchSize, random);
  };
  const [training, validation] = [encode(maskedTraining, "training"), encode(held, "validation")];

  return {
    pairs: countPairs(training.flatMap(({ groups }) => groups)),
    batches: (random) => batchesIn(training, direction, random),
    async validate(trainer, position) {
      const random = new Random(recipe.seed, "validation");
      const terms = validationLoss(
        trainer,
        batchesIn(validation, "forward", random),
        position,
        random,
      );
      const measured =
        recipe.task === "judge"
          ? validateJudge(trainer.judge, held)
          : validateGenerator(trainer.generator, held, recipe.seed);
      return { terms, ...(await measured) };
    },
  };
}
