import { END } from "../text/tokens.js";
import {
  type Decoder,
  emptyHypothesis,
  type Hypothesis,
  meanLogProbability,
  nextScores,
  type Prompt,
} from "./decoder.js";

interface Extension {
  /** The row of the decoding that it extends. */
  row: number;
  token: number;
  logProbability: number;
}

/** Adds a row's extensions to `best`, which stays sorted and at most `width` long. */
function offer(best: Extension[], width: number, row: number, base: number, scores: Float32Array): void {
  let bar = best[width - 1]?.logProbability ?? -Infinity;
  for (let token = 0; token < scores.length; token++) {
    const logProbability = base + scores[token];
    if (logProbability <= bar) continue;
    const place = best.findLastIndex((other) => other.logProbability >= logProbability) + 1;
    best.splice(place, 0, { row, token, logProbability });
    best.splice(width);
    bar = best[width - 1]?.logProbability ?? -Infinity;
  }
}

/**
 * Up to `width` hypotheses for each prompt, best first by mean log-probability. A hypothesis that ends keeps
 * its place in the beam, so the beam narrows until none is open.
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
      const best: Extension[][] = prompts.map(() => []);
      for (const [row, scores] of (await nextScores(decoding, open)).entries()) {
        const { prompt, logProbability } = open[row];
        offer(best[prompt], width - results[prompt].length, row, logProbability, scores);
      }
      const going = best.flat().filter(({ token }) => token !== END);
      for (const { row, logProbability } of best.flat().filter(({ token }) => token === END)) {
        results[open[row].prompt].push({ tokens: open[row].tokens, logProbability, finished: true });
      }
      open = going.map(({ row, token, logProbability }) => ({
        ...open[row],
        tokens: [...open[row].tokens, token],
        logProbability,
      }));
      if (going.length > 0) decoding.select(going.map(({ row }) => row));
    }
  } finally {
    decoding.dispose();
  }
  for (const { prompt, ...unfinished } of open) results[prompt].push(unfinished);
  const better = (a: Hypothesis, b: Hypothesis): number =>
    Number(b.finished) - Number(a.finished) || meanLogProbability(b) - meanLogProbability(a);
  return results.map((hypotheses) => hypotheses.sort(better));
}
