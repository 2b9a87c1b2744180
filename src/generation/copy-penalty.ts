// A paraphrase model's likeliest next word is mostly its source's next word, so plain search comes out near a copy.
import type { TokenScore } from "./decoder.js";
import type { TokenSelector } from "./stepwise.js";

const FEWEST_OPTIONS = 8;

export interface CopyPenalty {
  source: number[];
  /** The nats that a word loses by going on as the source does. */
  copyPenalty: number;
}

/**
 * Makes a choice lean away from its source. Only another word can gain by that, never the end of the sentence, a piece
 * of a word, or the word after next, since each of those would leave something out.
 */
export function withCopyPenalty(
  base: TokenSelector,
  rows: CopyPenalty[],
  opensWord: (token: number) => boolean,
): TokenSelector {
  const select = (options: TokenScore[], row: number, written: number[]): TokenScore => {
    const { source, copyPenalty } = rows[row];
    const [best] = options;
    const place = source.findIndex(
      (token, at) => token === best.token && source[at - 1] === written.at(-1),
    );
    if (copyPenalty === 0 || place < 0 || !opensWord(best.token))
      return base.select(options.slice(0, base.topK), row, written);

    const skips = (token: number): boolean => token === source.slice(place + 1).find(opensWord);
    const reweighted = options
      .map(({ token, logProbability }) => {
        const gains = token !== best.token && opensWord(token) && !skips(token);
        return { token, logProbability: logProbability - (gains ? 0 : copyPenalty) };
      })
      .sort((a, b) => b.logProbability - a.logProbability);
    const { token } = base.select(reweighted, row, written);
    return options.find((option) => option.token === token) ?? best;
  };
  return { topK: Math.max(base.topK, FEWEST_OPTIONS), select };
}
