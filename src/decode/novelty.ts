// A paraphrase model's likeliest next word is mostly its source's next word, so plain search comes out near a copy.
import type { Option } from "./decoder.js";
import type { Choice } from "./stepwise.js";

const FEWEST_OPTIONS = 8;

export interface Leaning {
  source: number[];
  /** The nats that a word loses by going on as the source does. */
  copyPenalty: number;
}

/**
 * Makes a choice lean away from its source. Only another word can gain by that, never the end of the sentence, a piece
 * of a word, or the word after next, since each of those would leave something out.
 */
export function avoidingCopies(base: Choice, rows: Leaning[], opensWord: (token: number) => boolean): Choice {
  const choose = (options: Option[], row: number, written: number[]): Option => {
    const { source, copyPenalty } = rows[row];
    const [best] = options;
    const place = source.findIndex((token, at) => token === best.token && source[at - 1] === written.at(-1));
    if (copyPenalty === 0 || place < 0 || !opensWord(best.token))
      return base.choose(options.slice(0, base.among), row, written);

    const skips = (token: number): boolean => token === source.slice(place + 1).find(opensWord);
    const reweighted = options
      .map(({ token, logProbability }) => {
        const gains = token !== best.token && opensWord(token) && !skips(token);
        return { token, logProbability: logProbability - (gains ? 0 : copyPenalty) };
      })
      .sort((a, b) => b.logProbability - a.logProbability);
    const { token } = base.choose(reweighted, row, written);
    return options.find((option) => option.token === token) ?? best;
  };
  return { among: Math.max(base.among, FEWEST_OPTIONS), choose };
}
