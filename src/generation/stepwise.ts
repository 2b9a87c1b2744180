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

/** How a row's next token is chosen: from how many of the likeliest, and which. */
export interface TokenSelector {
  topK: number;
  /** `options` come best first, and `written` is what the row has so far. */
  select(options: TokenScore[], row: number, written: number[]): TokenScore;
}

export const GREEDY: TokenSelector = { topK: 1, select: ([best]) => best };

/** Tokens under this share of the likeliest's probability are never sampled: the long tail is mostly errors. */
const SAMPLING_CUTOFF = 0.05;
const SAMPLED_AMONG = 20;

/** `randoms` has one for each row. */
export function sampling(randoms: Random[], cutoff: number = SAMPLING_CUTOFF): TokenSelector {
  const select = (options: TokenScore[], row: number): TokenScore => {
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
  // Rows that the model cannot tell apart share a slot, until they choose different tokens.
  let slots = groupsOf([...prompts.keys()], (row) =>
    decoder.noiseWidth > 0 ? row : prompts[row].source,
  );
  const decoding = await decoder.start(slots.map(([row]) => prompts[row]));
  try {
    for (let length = 0; length < longest; length++) {
      const open = slots.map(([row]) => hypotheses[row]);
      const next = (await nextTokenScores(decoding, open, topK)).flatMap((options, slot) => {
        for (const row of slots[slot])
          extend(hypotheses[row], select(options, row, hypotheses[row].tokens));
        const going = slots[slot].filter((row) => !hypotheses[row].finished);
        return groupsOf(going, (row) => hypotheses[row].tokens.at(-1)).map((rows) => ({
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
