import { groupsOf } from "../backend/buckets.js";
import type { Random } from "../backend/random.js";
import { END } from "../tokenizer/tokens.js";
import {
  type Decoder,
  emptyHypothesis,
  type Hypothesis,
  nextTokenScores,
  type Prompt,
  type TokenScore,
} from "./decoder.js";

/** Chooses a row's next token from its `topK` likeliest. */
export interface TokenSelector {
  topK: number;
  /** `options` come best first, and `written` is what the row has so far. */
  select(options: TokenScore[], row: number, written: number[]): TokenScore;
}

export const GREEDY: TokenSelector = { topK: 1, select: ([best]) => best };

/** Min-p: tokens under this share of the top probability are mostly errors, and not sampled. */
const SAMPLING_CUTOFF = 0.05;
const SAMPLED_AMONG = 20;

/** A row's randomness. A `cutoff` of 1 makes it greedy. */
export interface Sampler {
  random: Random;
  cutoff?: number;
}

export function sampling(rows: Sampler[]): TokenSelector {
  const select = (options: TokenScore[], row: number): TokenScore => {
    const { random, cutoff = SAMPLING_CUTOFF } = rows[row];
    const weights = options
      .map(({ logProbability }) => Math.exp(logProbability - options[0].logProbability))
      .filter((weight) => weight >= cutoff);
    let left = random.uniform() * weights.reduce((sum, weight) => sum + weight, 0);
    for (const [index, weight] of weights.entries()) {
      left -= weight;
      if (left < 0) return options[index];
    }
    return options[0];
  };
  return { topK: SAMPLED_AMONG, select };
}

/** Greedy and sampled decoding: one hypothesis for each prompt, a token at a time. */
export async function decodeStepwise(
  decoder: Decoder,
  prompts: Prompt[],
  longest: number,
  { topK, select }: TokenSelector,
): Promise<Hypothesis[]> {
  const hypotheses = prompts.map(emptyHypothesis);
  // Rows with identical model inputs share a slot until their tokens diverge.
  let slots = groupsOf([...prompts.keys()], (row) =>
    decoder.noiseWidth > 0 ? row : prompts[row].source,
  ).flatMap((rows) => groupsOf(rows, (row) => JSON.stringify(prompts[row].control)));
  const decoding = await decoder.start(slots.map(([row]) => prompts[row]));
  try {
    for (let length = 0; length < longest; length++) {
      const open = slots.map(([row]) => hypotheses[row]);
      const next = (await nextTokenScores(decoding, open, topK)).flatMap((options, slot) => {
        for (const row of slots[slot])
          extend(hypotheses[row], select(options, row, hypotheses[row].tokens));
        const continuing = slots[slot].filter((row) => !hypotheses[row].finished);
        return groupsOf(continuing, (row) => hypotheses[row].tokens.at(-1)).map((rows) => ({
          slot,
          rows,
        }));
      });
      if (next.length === 0) break;
      decoding.select(next.map(({ slot }) => slot));
      slots = next.map(({ rows }) => rows);
    }
    return hypotheses;
  } finally {
    decoding.dispose();
  }
}

function extend(hypothesis: Hypothesis, { token, logProbability }: TokenScore): void {
  hypothesis.logProbability += logProbability;
  if (token === END) hypothesis.finished = true;
  else hypothesis.tokens.push(token);
}
