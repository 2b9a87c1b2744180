import type { Random } from "../backend/random.js";
import type { Pair } from "../datasets/batches.js";
import type { Group } from "../datasets/corpus.js";
import { areaUnderCurve } from "../eval/metrics/auc.js";
import { PROTOCOLS } from "../eval/metrics/protocols.js";
import { rowStatistics, totalScores } from "../eval/metrics/scores.js";
import type { TextGenerator } from "../generation/text-generator.js";
import type { Judge } from "../scoring/judge.js";
import { meanTerms, type ValidationEntry } from "./log.js";
import type { Terms, Trainer, TrainingPosition } from "./trainer.js";

/** Diversity takes five draws a row, so it is measured on the first rows only. */
const DIVERSITY_ROWS = 200;
const SAMPLE_SOURCES = 6;
const SAMPLE_LATENTS = 4;

export type Measured = Pick<ValidationEntry, "terms" | "scores" | "samples">;

export function validationLoss(
  trainer: Trainer,
  batches: Pair[][],
  position: TrainingPosition,
  random: Random,
): Terms {
  // Every schedule is taken at its end, so that the losses of different epochs compare.
  const settled = { ...position, step: Infinity, phaseStep: Infinity };
  return meanTerms(
    batches.map((pairs) => trainer.evalStep(pairs, settled, random)),
    batches.map((pairs) => pairs.length),
  );
}

/** The AUC of meaning × fluency, for the rows that are right on both counts against the rest. */
export async function validateJudge(
  judge: Judge,
  groups: Group[],
): Promise<Omit<Measured, "terms">> {
  const verdicts = await judge.score(
    groups.map(({ sentences: [source, target] }) => [source, target]),
  );
  const scores = verdicts.map(({ meaning, fluency }) => meaning * (fluency ?? 1));
  const isGood = groups.map(({ different, fluent }) => !different && fluent !== false);
  const auc = areaUnderCurve(
    scores.filter((_, row) => isGood[row]),
    scores.filter((_, row) => !isGood[row]),
  );
  return { scores: meanTerms([{ auc }]), samples: [] };
}

/** Scores of one greedy draw from the prior, and samples. The noise is the same every time. */
export async function validateGenerator(
  generator: TextGenerator,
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
      return rowStatistics(
        { source, references, output: outputs[0], draws: outputs },
        PROTOCOLS.chen2020,
      );
    });
    return totalScores(statistics, PROTOCOLS.chen2020);
  };
  const { bleu4, bleuOri, ibleu, rougeL } = await scoresOf(groups, 1);
  const { distinct } = await scoresOf(groups.slice(0, DIVERSITY_ROWS), 5);

  const samples = [];
  for (const {
    sentences: [source],
  } of groups.slice(0, SAMPLE_SOURCES)) {
    const draws = Array.from({ length: SAMPLE_LATENTS }, (_, latent) => ({
      text: source,
      key: [seed, latent],
    }));
    samples.push({
      source,
      outputs: (await generator.generate(draws, greedy)).map(([best]) => best.text),
    });
  }
  return { scores: meanTerms([{ bleu4, bleuOri, ibleu, rougeL, distinct }]), samples };
}
