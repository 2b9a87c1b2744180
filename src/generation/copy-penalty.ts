// The likeliest next word is usually the source's next word, so plain search nearly copies.
import type { TokenScore } from "./decoder.js";
import type { TokenSelector } from "./stepwise.js";

const FEWEST_OPTIONS = 8;

export interface CopyPenalty {
  source: number[];
  /** Nats subtracted from a word that continues as the source does. */
  copyPenalty: number;
}

/**
 * Penalises copying the source's next word. Only another word can gain: the end marker, a
 * subword continuation and the word after next are penalised too, as they would drop content.
 */
export function withCopyPenalty(
  base: TokenSelector,
  rows: CopyPenalty[],
  opensWord: (token: number) => boolean,
): TokenSelector {
  const select = (options: TokenScore[], row: number, written: number[]): TokenScore => {
    const { source, copyPenalty } = rows[row];
    const [best] = options;
    const position = source.findIndex(
      (token, at) => token === best.token && source[at - 1] === written.at(-1),
    );
    if (copyPenalty === 0 || position < 0 || !opensWord(best.token))
      return base.select(options.slice(0, base.topK), row, written);

    const skips = (token: number): boolean => token === source.slice(position + 1).find(opensWord);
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
