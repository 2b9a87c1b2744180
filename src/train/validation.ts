import { batchesOf, type EncodedGroup } from "../data/batches.js";
import type { Group } from "../data/corpus.js";
import { PROTOCOLS } from "../metrics/protocols.js";
import { rowStatistics, totalScores } from "../metrics/scores.js";
import { Random } from "../tensor/random.js";
import type { Learner, Moment } from "./learner.js";
import { meanTerms, type ValidationEntry } from "./log.js";
import type { Recipe } from "./recipe.js";

/** Diversity takes five draws a row, so it is measured on the first rows only. */
const DIVERSITY_ROWS = 200;
const SAMPLE_SOURCES = 6;
const SAMPLE_LATENTS = 4;

export interface ValidationSet {
  groups: Group[];
  encoded: EncodedGroup[];
}

/** Losses, scores of one greedy draw from the prior, and samples. The noise is the same every time. */
export async function validate(
  learner: Learner,
  { groups, encoded }: ValidationSet,
  recipe: Recipe,
  moment: Moment,
): Promise<Pick<ValidationEntry, "terms" | "scores" | "samples">> {
  const random = new Random(recipe.seed, "validation");
  const batches = batchesOf(encoded, recipe.training.batchSize, "forward", random);
  // Every schedule is taken at its end, so that the losses of different epochs compare.
  const settled = { ...moment, step: Infinity };
  const terms = meanTerms(
    batches.map((pairs) => learner.measure(pairs, settled, random)),
    batches.map((pairs) => pairs.length),
  );

  const { generator } = learner;
  const greedy = { seed: recipe.seed, decoder: "greedy", beam: 1 } as const;
  const scoresOf = async (rows: Group[], draws: number): Promise<Record<string, number>> => {
    const drawn = await generator.draw(
      rows.map(({ sentences }) => sentences[0]),
      draws,
      greedy,
    );
    const statistics = rows.map(({ sentences: [source, ...references] }, row) => {
      const outputs = drawn[row].map(([best]) => best.text);
      return rowStatistics({ source, references, output: outputs[0], draws: outputs }, PROTOCOLS.chen2020);
    });
    return totalScores(statistics, PROTOCOLS.chen2020);
  };
  const { bleu4, bleuOri, ibleu, rougeL } = await scoresOf(groups, 1);
  const { distinct } = await scoresOf(groups.slice(0, DIVERSITY_ROWS), 5);

  const samples = [];
  for (const {
    sentences: [source],
  } of groups.slice(0, SAMPLE_SOURCES)) {
    const draws = Array.from({ length: SAMPLE_LATENTS }, (_, latent) => ({ text: source, key: [recipe.seed, latent] }));
    samples.push({ source, outputs: (await generator.generate(draws, greedy)).map(([best]) => best.text) });
  }
  return { terms, scores: meanTerms([{ bleu4, bleuOri, ibleu, rougeL, distinct }]), samples };
}
