import { END, PADDING, paddedLength, START } from "../tokenizer/tokens.js";
import type { TokenScore } from "./decoder.js";
import type { Network } from "./network.js";

/** Targets are padded to a multiple of this. */
export const TARGET_STEP = 4;

/** Only the likeliest tokens leave a graph, so any other is taken to be this many nats less likely than the last. */
const OPTIONS = 50;
const BEYOND = 2;

/** For each pair, the mean log-probability of the second's tokens given the first, with the latent at its centre. */
export async function likelihoods(network: Network, pairs: number[][][]): Promise<number[]> {
  const noise = new Float32Array(network.noiseWidth);
  const length = Math.max(...pairs.map(([, target]) => paddedLength(target, TARGET_STEP))) - 1;
  const rows = pairs.map(([, target]) => [
    START,
    ...target,
    ...Array(length - target.length - 1).fill(PADDING),
  ]);
  const stride = network.model.stepsInParallel ? length : 1;
  const options: TokenScore[][][] = pairs.map(() => []);
  const decoding = await network.start(pairs.map(([source]) => ({ source, noise })));
  try {
    for (let place = 0; place < length; place += stride) {
      const tokens = rows.map((row) => row.slice(place, place + stride));
      for (const [query, found] of (await decoding.step(tokens, OPTIONS)).entries())
        options[Math.floor(query / stride)].push(found);
    }
  } finally {
    decoding.dispose();
  }
  return pairs.map(([, target], row) => {
    const scores = [...target, END].map((wanted, place) => {
      const found = options[row][place];
      return (
        found.find(({ token }) => token === wanted)?.logProbability ??
        found[found.length - 1].logProbability - BEYOND
      );
    });
    return scores.reduce((sum, score) => sum + score) / scores.length;
  });
}
