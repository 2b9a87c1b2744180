import { PADDING, START, UNKNOWN } from "../text/tokens.js";

/** One sentence to write: its source's tokens, and the noise that picks its latent. */
export interface Prompt {
  source: number[];
  noise: Float32Array;
}

/** Sentences in the making, one for each row. */
export interface Decoding {
  /** Reads the next tokens of each row, and gives log-probabilities [rows, tokens, vocabulary] of what follows. */
  step(tokens: number[][]): Promise<Float32Array>;
  /** Goes on with these rows, which may repeat. */
  select(rows: number[]): void;
  dispose(): void;
}

/** All that a search knows of a model. */
export interface Decoder {
  readonly noiseWidth: number;
  start(prompts: Prompt[]): Promise<Decoding>;
}

export interface Hypothesis {
  /** Without markers. */
  tokens: number[];
  /** Of the tokens and, if it came, the end marker. */
  logProbability: number;
  /** False when the length limit came before the end marker. */
  finished: boolean;
}

/** Advances by one token, and gives each row's log-probabilities with the unwritable markers ruled out. */
export async function nextScores(decoding: Decoding, hypotheses: Hypothesis[]): Promise<Float32Array[]> {
  const scores = await decoding.step(hypotheses.map(({ tokens }) => [tokens.at(-1) ?? START]));
  const width = scores.length / hypotheses.length;
  return hypotheses.map((_, row) => {
    const own = scores.subarray(row * width, (row + 1) * width);
    for (const marker of [PADDING, UNKNOWN, START]) own[marker] = -Infinity;
    return own;
  });
}

export function emptyHypothesis(): Hypothesis {
  return { tokens: [], logProbability: 0, finished: false };
}

/** The mean over the tokens scored, by which hypotheses of different lengths compare. */
export function meanLogProbability({ tokens, logProbability, finished }: Hypothesis): number {
  return logProbability / (tokens.length + Number(finished));
}
