import { batchesOf, countPairs, type EncodedGroup, type Pair, pairsOf } from "../data/batches.js";
import type { Group } from "../data/corpus.js";
import { InputError } from "../errors.js";
import { Random } from "../tensor/random.js";
import type { Tokenizer } from "../text/tokenizer.js";
import { annotatorFor } from "./annotate.js";
import type { Learner, Moment } from "./learner.js";
import { encodeGroups, type TrainingCorpus } from "./prepare.js";
import type { Recipe } from "./recipe.js";
import { maskGroup } from "./sentinel-masking.js";
import { type Measured, validateGenerator, validateJudge, validationLoss } from "./validation.js";

/** What a run learns from, and how its progress is measured. */
export interface Course {
  /** In an epoch. */
  pairs: number;
  batches(random: Random): Pair[][];
  validate(learner: Learner, moment: Moment): Promise<Measured>;
}

type Labelled = Record<"same" | "different", EncodedGroup[]>;

export async function courseFor(
  corpus: TrainingCorpus,
  tokenizer: Tokenizer,
  recipe: Recipe,
  notify: (message: string) => void,
): Promise<Course> {
  const { batchSize, direction, sentinelRate } = recipe.training;
  const judging = recipe.task === "judge";
  const masking = { sentinels: tokenizer.sentinels, wordRate: sentinelRate, english: corpus.language === "en" };
  const maskingRandom = new Random(recipe.seed, "sentinels");
  const [learned, held] = [corpus.training, corpus.validation].map((groups) =>
    groups.map((group) => maskGroup(group, masking, maskingRandom)),
  );

  const encode = (groups: Group[], subject: string): Labelled => {
    const part = (label: 0 | 1): EncodedGroup[] => {
      const rows = groups.filter(({ different }) => Number(!different) === label);
      if (rows.length === 0)
        throw new InputError(`A judge needs both labels, and the ${subject} data has no row labelled ${label}.`);
      return encodeGroups(rows, tokenizer, recipe.longestInput, subject, notify);
    };
    return { same: part(1), different: judging ? part(0) : [] };
  };
  const annotated = await annotatorFor(recipe, tokenizer, notify);
  const batchesIn = ({ same, different }: Labelled, way: typeof direction, random: Random): Pair[][] => {
    const others = pairsOf(different, way, random).map((pair): Pair => ({ ...pair, different: true }));
    return batchesOf(pairsOf(same, way, random).concat(others).map(annotated), batchSize, random);
  };
  const [training, validation] = [encode(learned, "training"), encode(held, "validation")];

  return {
    pairs: countPairs(training.same) + countPairs(training.different),
    batches: (random) => batchesIn(training, direction, random),
    async validate(learner, moment) {
      const random = new Random(recipe.seed, "validation");
      const terms = validationLoss(learner, batchesIn(validation, "forward", random), moment, random);
      const { generator } = learner;
      return {
        terms,
        ...(await (judging ? validateJudge(generator, held) : validateGenerator(generator, held, recipe.seed))),
      };
    },
  };
}
