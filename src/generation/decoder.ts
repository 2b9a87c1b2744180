import { PADDING, START, UNKNOWN } from "../tokenizer/tokens.js";

/** One sentence to write: its source's tokens, and the noise that picks its latent. */
export interface Prompt {
  source: number[];
  noise: Float32Array;
}

/** A token that may come next. */
export interface TokenScore {
  token: number;
  logProbability: number;
}

/** Sentences in the making, one for each row. */
export interface Decoding {
  /** Reads the next tokens of each row, and gives for each token the `count` likeliest to follow it, best first. */
  step(tokens: number[][], count: number): Promise<TokenScore[][]>;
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

const SUPPRESSED_TOKENS = [PADDING, UNKNOWN, START];

/** Advances by one token, and gives each row's `count` likeliest next tokens, without the unwritable markers. */
export async function nextTokenScores(
  decoding: Decoding,
  hypotheses: Hypothesis[],
  count: number,
): Promise<TokenScore[][]> {
  const last = hypotheses.map(({ tokens }) => [tokens.at(-1) ?? START]);
  const found = await decoding.step(last, count + SUPPRESSED_TOKENS.length);
  return found.map((options) =>
    options.filter(({ token }) => !SUPPRESSED_TOKENS.includes(token)).slice(0, count),
  );
}

export function emptyHypothesis(): Hypothesis {
  return { tokens: [], logProbability: 0, finished: false };
}

/** The mean over the tokens scored, by which hypotheses of different lengths compare. */
export function meanLogProbability({ tokens, logProbability, finished }: Hypothesis): number {
  return logProbability / (tokens.length + Number(finished));
}
