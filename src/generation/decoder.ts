import type { Control } from "../models/controls.js";
import { PADDING, START, UNKNOWN } from "../tokenizer/tokens.js";

/** One sentence to generate: its source's tokens, and the noise from which its latent is drawn. */
export interface Prompt {
  source: number[];
  noise: Float32Array;
  /** Ignored by a model that has learned no controls. */
  control?: Control;
}

/** A token that may come next. */
export interface TokenScore {
  token: number;
  logProbability: number;
}

/** The state of an incremental decoding, with one sentence per row. */
export interface Decoding {
  /** Feeds each row's next tokens. Returns the top `count` successors of each, best first. */
  step(tokens: number[][], count: number): Promise<TokenScore[][]>;
  /** Keeps these rows, which may repeat. */
  select(rows: number[]): void;
  dispose(): void;
}

/** The model interface that searches use. */
export interface Decoder {
  readonly noiseWidth: number;
  start(prompts: Prompt[]): Promise<Decoding>;
}

export interface Hypothesis {
  /** Without markers. */
  tokens: number[];
  /** Summed over the tokens and, if finished, the end marker. */
  logProbability: number;
  /** False when the length limit came before the end marker. */
  finished: boolean;
}

const SUPPRESSED_TOKENS = [PADDING, UNKNOWN, START];

/** Advances one token. Returns each row's top `count` tokens, less `SUPPRESSED_TOKENS`. */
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
