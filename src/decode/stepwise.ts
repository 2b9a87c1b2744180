import { groupsOf } from "../tensor/buckets.js";
import type { Random } from "../tensor/random.js";
import { END } from "../text/tokens.js";
import { type Decoder, emptyHypothesis, type Hypothesis, nextOptions, type Option, type Prompt } from "./decoder.js";

/** How a row's next token is chosen: from how many of the likeliest, and which. */
export interface Choice {
  among: number;
  /** `options` come best first, and `written` is what the row has so far. */
  choose(options: Option[], row: number, written: number[]): Option;
}

export const LIKELIEST: Choice = { among: 1, choose: ([best]) => best };

/** Tokens under this share of the likeliest's probability are never sampled: the long tail is mostly errors. */
const SAMPLING_CUTOFF = 0.05;
const SAMPLED_AMONG = 20;

/** `randoms` has one for each row. */
export function sampling(randoms: Random[], cutoff: number = SAMPLING_CUTOFF): Choice {
  const choose = (options: Option[], row: number): Option => {
    const weights = options
      .map(({ logProbability }) => Math.exp(logProbability - options[0].logProbability))
      .filter((weight) => weight >= cutoff);
    let left = randoms[row].uniform() * weights.reduce((sum, weight) => sum + weight, 0);
    for (const [place, weight] of weights.entries()) {
      left -= weight;
      if (left < 0) return options[place];
    }
    return options[0];
  };
  return { among: SAMPLED_AMONG, choose };
}

/** Greedy and sampled decoding: one hypothesis for each prompt, a token at a time. */
export async function decodeStepwise(
  decoder: Decoder,
  prompts: Prompt[],
  longest: number,
  { among, choose }: Choice,
): Promise<Hypothesis[]> {
  const hypotheses = prompts.map(emptyHypothesis);
  // Rows that the model cannot tell apart share a slot, until they choose different tokens.
  let slots = groupsOf([...prompts.keys()], (row) => (decoder.noiseWidth > 0 ? row : prompts[row].source));
  const decoding = await decoder.start(slots.map(([row]) => prompts[row]));
  try {
    for (let length = 0; length < longest; length++) {
      const open = slots.map(([row]) => hypotheses[row]);
      const next = (await nextOptions(decoding, open, among)).flatMap((options, slot) => {
        for (const row of slots[slot]) extend(hypotheses[row], choose(options, row, hypotheses[row].tokens));
        const going = slots[slot].filter((row) => !hypotheses[row].finished);
        return groupsOf(going, (row) => hypotheses[row].tokens.at(-1)).map((rows) => ({ slot, rows }));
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

function extend(hypothesis: Hypothesis, { token, logProbability }: Option): void {
  hypothesis.logProbability += logProbability;
  if (token === END) hypothesis.finished = true;
  else hypothesis.tokens.push(token);
}
