import type { Pair } from "../data/batches.js";
import type { Group } from "../data/corpus.js";
import type { Generator } from "../decode/generator.js";
import { areaUnderCurve } from "../metrics/auc.js";
import { PROTOCOLS } from "../metrics/protocols.js";
import { rowStatistics, totalScores } from "../metrics/scores.js";
import type { Random } from "../tensor/random.js";
import type { Learner, Moment, Terms } from "./learner.js";
import { meanTerms, type ValidationEntry } from "./log.js";

/** Diversity takes five draws a row, so it is measured on the first rows only. */
const DIVERSITY_ROWS = 200;
const SAMPLE_SOURCES = 6;
const SAMPLE_LATENTS = 4;

export type Measured = Pick<ValidationEntry, "terms" | "scores" | "samples">;

export function validationLoss(learner: Learner, batches: Pair[][], moment: Moment, random: Random): Terms {
  // Every schedule is taken at its end, so that the losses of different epochs compare.
  const settled = { ...moment, step: Infinity, phaseStep: Infinity };
  return meanTerms(
    batches.map((pairs) => learner.measure(pairs, settled, random)),
    batches.map((pairs) => pairs.length),
  );
}

export async function validateJudge(generator: Generator, groups: Group[]): Promise<Omit<Measured, "terms">> {
  const meaningsOf = (rows: Group[]): Promise<number[]> =>
    generator.judge(rows.map(({ sentences: [source, target] }) => [source, target]));
  const same = await meaningsOf(groups.filter((group) => !group.different));
  const different = await meaningsOf(groups.filter((group) => group.different));
  return { scores: meanTerms([{ auc: areaUnderCurve(same, different) }]), samples: [] };
}

/** Scores of one greedy draw from the prior, and samples. The noise is the same every time. */
export async function validateGenerator(
  generator: Generator,
  groups: Group[],
  seed: number,
): Promise<Omit<Measured, "terms">> {
  const greedy = { seed, decoder: "greedy", beam: 1 } as const;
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
    const draws = Array.from({ length: SAMPLE_LATENTS }, (_, latent) => ({ text: source, key: [seed, latent] }));
    samples.push({ source, outputs: (await generator.generate(draws, greedy)).map(([best]) => best.text) });
  }
  return { scores: meanTerms([{ bleu4, bleuOri, ibleu, rougeL, distinct }]), samples };
}
