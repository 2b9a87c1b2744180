import type { Random } from "../tensor/random.js";
import { END } from "../text/tokens.js";
import { type Decoder, emptyHypothesis, type Hypothesis, nextScores, type Prompt } from "./decoder.js";

/** Chooses a row's next token from its log-probabilities. */
export type Choose = (scores: Float32Array, row: number) => number;

export function likeliest(scores: Float32Array): number {
  let best = 0;
  for (let token = 1; token < scores.length; token++) if (scores[token] > scores[best]) best = token;
  return best;
}

/** Tokens under this share of the likeliest's probability are never sampled: the long tail is mostly errors. */
export const SAMPLING_CUTOFF = 0.05;

export function sampleToken(scores: Float32Array, random: Random): number {
  const top = scores[likeliest(scores)];
  const floor = top + Math.log(SAMPLING_CUTOFF);
  let chosen = END;
  let total = 0;
  for (let token = 0; token < scores.length; token++) {
    if (scores[token] < floor) continue;
    const weight = Math.exp(scores[token] - top);
    total += weight;
    if (random.uniform() * total < weight) chosen = token;
  }
  return chosen;
}

/** Greedy and sampled decoding: one hypothesis for each prompt, a token at a time. */
export async function decodeStepwise(
  decoder: Decoder,
  prompts: Prompt[],
  longest: number,
  choose: Choose,
): Promise<Hypothesis[]> {
  const hypotheses = prompts.map(emptyHypothesis);
  const decoding = await decoder.start(prompts);
  try {
    let rows = [...prompts.keys()];
    for (let length = 0; length < longest; length++) {
      const open = rows.map((row) => hypotheses[row]);
      for (const [slot, scores] of (await nextScores(decoding, open)).entries()) {
        const token = choose(scores, rows[slot]);
        open[slot].logProbability += scores[token];
        if (token === END) open[slot].finished = true;
        else open[slot].tokens.push(token);
      }
      const slots = [...open.keys()].filter((slot) => !open[slot].finished);
      if (slots.length === 0) break;
      if (slots.length < rows.length) decoding.select(slots);
      rows = slots.map((slot) => rows[slot]);
    }
    return hypotheses;
  } finally {
    decoding.dispose();
  }
}
