import { END } from "../tokenizer/tokens.js";
import {
  type Decoder,
  emptyHypothesis,
  type Hypothesis,
  meanLogProbability,
  nextTokenScores,
  type Prompt,
  type TokenScore,
} from "./decoder.js";

interface Extension extends TokenScore {
  /** The row of the decoding that it extends. */
  row: number;
}

/**
 * Up to `width` hypotheses for each prompt, best first by mean log-probability. A finished
 * hypothesis still counts towards `width`, so the beam narrows until all are finished.
 */
export async function beamSearch(
  decoder: Decoder,
  prompts: Prompt[],
  longest: number,
  width: number,
): Promise<Hypothesis[][]> {
  const results: Hypothesis[][] = prompts.map(() => []);
  let open = prompts.map((_, prompt) => ({ prompt, ...emptyHypothesis() }));
  const decoding = await decoder.start(prompts);
  try {
    for (let length = 0; length < longest && open.length > 0; length++) {
      const candidates: Extension[][] = prompts.map(() => []);
      for (const [row, options] of (await nextTokenScores(decoding, open, width)).entries()) {
        const { prompt, logProbability: base } = open[row];
        for (const { token, logProbability } of options)
          candidates[prompt].push({ row, token, logProbability: base + logProbability });
      }
      const best = candidates.map((extensions, prompt) =>
        extensions
          .sort((a, b) => b.logProbability - a.logProbability)
          .slice(0, width - results[prompt].length),
      );
      const continuing = best.flat().filter(({ token }) => token !== END);
      for (const { row, logProbability } of best.flat().filter(({ token }) => token === END)) {
        results[open[row].prompt].push({
          tokens: open[row].tokens,
          logProbability,
          finished: true,
        });
      }
      open = continuing.map(({ row, token, logProbability }) => ({
        ...open[row],
        tokens: [...open[row].tokens, token],
        logProbability,
      }));
      if (continuing.length > 0) decoding.select(continuing.map(({ row }) => row));
    }
  } finally {
    decoding.dispose();
  }
  for (const { prompt, ...unfinished } of open) results[prompt].push(unfinished);
  const better = (a: Hypothesis, b: Hypothesis): number =>
    Number(b.finished) - Number(a.finished) || meanLogProbability(b) - meanLogProbability(a);
  return results.map((hypotheses) => hypotheses.sort(better));
}
