import { z } from "zod";
import { inBuckets } from "../backend/buckets.js";
import { Random } from "../backend/random.js";
import type { Control } from "../models/controls.js";
import { restoreCase } from "../text/words.js";
import type { Tokenizer } from "../tokenizer/tokenizer.js";
import { paddedLength } from "../tokenizer/tokens.js";
import { beamSearch } from "./beam.js";
import { type CopyPenalty, withCopyPenalty } from "./copy-penalty.js";
import { type Hypothesis, meanLogProbability, type Prompt } from "./decoder.js";
import { type Network, type NoiseDistribution, PADDING_STEP } from "./network.js";
import { decodeStepwise, GREEDY, type Sampler, sampling } from "./stepwise.js";

export const WIDEST_BEAM = 50;
const ROWS_PER_BATCH = 256;
const JUDGED_PER_BATCH = 32;

export const searchSettings = {
  seed: z.int().nonnegative().default(0),
  decoder: z.enum(["greedy", "beam", "sample"]).default("greedy"),
  beam: z.int().min(1).max(WIDEST_BEAM).default(5),
};
export type SearchSettings = z.infer<z.ZodObject<typeof searchSettings>>;

/** In tokens, without markers. */
export interface Limits {
  longestInput: number;
  longestOutput: number;
}

/** The longest sequence under these limits, including markers and padding. */
export function positionsFor({ longestInput, longestOutput }: Limits): number {
  return Math.max(longestInput, longestOutput) + 2 + PADDING_STEP;
}

export interface Generation {
  text: string;
  /** How many tokens were decoded for it, the end marker included. */
  tokens: number;
  /** The mean log-probability of its tokens. */
  logProb: number;
  /** False when it was cut off at the length limit. */
  finished: boolean;
}

/** One latent to draw for one text. Its randomness comes from `key` alone. */
export interface Draw {
  text: string;
  key: (string | number)[];
  /** Nats subtracted from each word that continues as the source does. Beam search ignores it. */
  copyPenalty?: number;
  /** The noise's standard deviation. Above 1 it reaches rarer forms. */
  spread?: number;
  /** An exemplar, from whose posterior the latent is drawn. A `spread` of 0 takes its mean. */
  like?: string;
  control?: Control;
  /** Takes the likeliest tokens even in a sampled search. */
  greedy?: boolean;
}

export interface GenerateOptions extends Omit<SearchSettings, "seed"> {
  /** Sampling leaves out the tokens under this share of the likeliest's probability. */
  cutoff?: number;
  signal?: AbortSignal;
}

/** Text in, text out: a network with its tokenizer. It checks and ranks nothing. */
export class TextGenerator {
  constructor(
    readonly network: Network,
    readonly tokenizer: Tokenizer,
    readonly limits: Limits & { prefix?: string },
  ) {}

  /** [text][draw][candidate], keyed by seed and text. Only a beam gives several candidates. */
  async draw(
    texts: string[],
    count: number,
    options: SearchSettings & GenerateOptions,
  ): Promise<Generation[][][]> {
    const draws = texts.flatMap((text) => this.drawsOf(text, count, options));
    const found = await this.generate(draws, options);
    const distinct = draws.length / texts.length;
    return texts.map((_, row) =>
      Array.from({ length: count }, (_, draw) => found[row * distinct + (draw % distinct)]),
    );
  }

  /** Without a latent or sampling every draw would be the same, so there is only one. */
  drawsOf(
    text: string,
    count: number,
    { seed, decoder, firstDraw = 0 }: SearchSettings & { firstDraw?: number },
  ): Draw[] {
    const distinct = this.network.noiseWidth > 0 || decoder === "sample" ? count : 1;
    return Array.from({ length: distinct }, (_, draw) => ({
      text,
      key: [seed, text, firstDraw + draw],
    }));
  }

  /** The candidates of each draw, best first. A source past the model's limit is cut to it. */
  async generate(
    draws: Draw[],
    { decoder, beam, cutoff, signal }: GenerateOptions,
  ): Promise<Generation[][]> {
    const { network, limits } = this;
    const sources = new Map<string, number[]>();
    const forms = await this.formsOf(draws);
    const prompts = draws.map(
      ({ text, key, copyPenalty = 0, spread = 1, control, greedy }, index) => {
        const form = forms[index];
        const scaled = (value: number, at: number): number =>
          form ? form.mean[at] + form.deviation[at] * value * spread : value * spread;
        const source = sources.get(text) ?? this.encode(text);
        sources.set(text, source);
        const random = new Random(...key);
        return {
          source,
          noise: random.normals(network.noiseWidth).map(scaled),
          random,
          copyPenalty,
          control,
          cutoff: greedy ? 1 : cutoff,
        };
      },
    );
    const search = async (batch: (Prompt & CopyPenalty & Sampler)[]): Promise<Hypothesis[][]> => {
      signal?.throwIfAborted();
      if (decoder === "beam") return beamSearch(network, batch, limits.longestOutput, beam);
      const plain = decoder === "sample" ? sampling(batch) : GREEDY;
      const penalised = batch.some(({ copyPenalty }) => copyPenalty > 0);
      const selector = penalised
        ? withCopyPenalty(plain, batch, (token) => this.tokenizer.opensWord(token))
        : plain;
      const hypotheses = await decodeStepwise(network, batch, limits.longestOutput, selector);
      return hypotheses.map((hypothesis) => [hypothesis]);
    };
    const size = Math.ceil(ROWS_PER_BATCH / (decoder === "beam" ? beam : 1));
    const found = await inBuckets(
      prompts,
      ({ source }) => paddedLength(source, PADDING_STEP),
      size,
      search,
    );
    return found.map((hypotheses, index) =>
      hypotheses.map((hypothesis) => this.decoded(hypothesis, draws[index].text)),
    );
  }

  /** The discriminator's probability that each pair means the same. */
  judge(pairs: [string, string][]): Promise<number[]> {
    const encoded = pairs.map((pair) => pair.map((text) => this.encode(text)));
    const bucketOf = (pair: number[][]): string =>
      String(pair.map((side) => paddedLength(side, PADDING_STEP)));
    return inBuckets(encoded, bucketOf, JUDGED_PER_BATCH, (batch) => this.network.judge(batch));
  }

  fits(text: string): boolean {
    return (
      this.tokenizer.encode((this.limits.prefix ?? "") + text).length <= this.limits.longestInput
    );
  }

  private async formsOf(draws: Draw[]): Promise<(NoiseDistribution | undefined)[]> {
    const known = new Map<string, NoiseDistribution>();
    const forms = [];
    for (const { text, like } of draws) {
      const key = like === undefined ? "" : JSON.stringify([text, like]);
      if (like !== undefined && !known.has(key))
        known.set(key, await this.network.noiseLike(this.encode(text), this.encode(like)));
      forms.push(known.get(key));
    }
    return forms;
  }

  private encode(text: string): number[] {
    const { prefix = "", longestInput } = this.limits;
    return this.tokenizer.encode(prefix + text).slice(0, longestInput);
  }

  private decoded(hypothesis: Hypothesis, source: string): Generation {
    const decoded = this.tokenizer.decode(hypothesis.tokens).trim();
    const text = this.tokenizer.lowercases ? restoreCase(decoded, source) : decoded;
    const { tokens, finished } = hypothesis;
    return {
      text,
      tokens: tokens.length + Number(finished),
      logProb: meanLogProbability(hypothesis),
      finished,
    };
  }
}
