import { inBuckets } from "../backend/buckets.js";
import type { Tensor } from "../backend/ops.js";
import type { CompiledGraph, Runner } from "../backend/runner.js";
import { Values } from "../backend/values.js";
import { PADDING_STEP } from "../generation/network.js";
import type { TextGenerator } from "../generation/text-generator.js";
import type { CrossEncoder } from "../models/judge/cross-encoder.js";
import { rounded } from "../numbers.js";
import type { Tokenizer } from "../tokenizer/tokenizer.js";
import { joinPair, paddedLength, padSentences } from "../tokenizer/tokens.js";
import type { Notice } from "./guards.js";

export type TextPair = [source: string, target: string];

/** Probabilities that a target means what its source does, and that it is well formed. */
export interface Verdict {
  meaning: number;
  /** Null from a Judge that knows only meaning. */
  fluency: number | null;
}

export type Thresholds = Record<keyof Verdict, number>;

/** Scores rewordings, whatever wrote them. A pair's verdict does not depend on its batch. */
export interface Judge {
  /** The least scores at which `compare` accepts a pair. */
  readonly thresholds: Thresholds;
  /** The same for `paraphrase`. Refusing one costs little, so they are higher. */
  readonly candidateThresholds: Thresholds;
  /** Whether it can read all of a text as one side of a pair. */
  fits(text: string): boolean;
  score(pairs: TextPair[], signal?: AbortSignal): Promise<Verdict[]>;
}

/** Fluency is learned on pairs that keep their meaning, so it is only held against those. */
export function faultsOf({ meaning, fluency }: Verdict, thresholds: Thresholds): Notice[] {
  if (meaning < thresholds.meaning)
    return [{ reason: "meaning", message: "it may not mean the same" }];
  return (fluency ?? 1) < thresholds.fluency
    ? [{ reason: "fluency", message: "it does not read well" }]
    : [];
}

/** The scores of a text are the lowest of its sentences', rounded, or null where there are none. */
export function lowestScores(verdicts: Verdict[]): Record<keyof Verdict, number | null> {
  const lowest = (name: keyof Verdict): number | null => {
    const scores = verdicts.flatMap((verdict) => verdict[name] ?? []);
    return scores.length === 0
      ? null
      : rounded(scores.reduce((least, score) => Math.min(least, score)));
  };
  return { meaning: lowest("meaning"), fluency: lowest("fluency") };
}

interface JudgeSettings {
  longestInput: number;
  meaningThreshold: number | null;
  fluencyThreshold?: number;
  candidateThresholds?: Thresholds;
}

const PAIRS_PER_BATCH = 16;

/** Evens out spacing and quotation marks, in training and in use. */
export function normaliseForJudge(text: string): string {
  const spaced = text
    .toWellFormed()
    .replace(/\p{Cf}/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ");
  return spaced.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').trim();
}

export class CrossEncoderJudge implements Judge {
  readonly thresholds: Thresholds;
  readonly candidateThresholds: Thresholds;
  private readonly values: Values<unknown>;
  private readonly graph: CompiledGraph<unknown>;

  constructor(
    model: CrossEncoder,
    runner: Runner,
    private readonly tokenizer: Tokenizer,
    private readonly settings: JudgeSettings,
  ) {
    this.thresholds = {
      meaning: settings.meaningThreshold ?? 0.5,
      fluency: settings.fluencyThreshold ?? 0.5,
    };
    this.candidateThresholds = settings.candidateThresholds ?? this.thresholds;
    this.values = new Values(runner);
    this.graph = runner.compile("judge", ({ pairs }: { pairs: Tensor }) => ({
      scores: model.logits(pairs).sigmoid(),
    }));
  }

  fits(text: string): boolean {
    return this.tokenizer.encode(normaliseForJudge(text)).length <= this.settings.longestInput;
  }

  score(pairs: TextPair[], signal?: AbortSignal): Promise<Verdict[]> {
    const encode = (text: string): number[] =>
      this.tokenizer.encode(normaliseForJudge(text)).slice(0, this.settings.longestInput);
    const joined = pairs.map(([source, target]) => joinPair(encode(source), encode(target)));
    const bucketOf = (pair: number[]): number => paddedLength(pair, PADDING_STEP);
    return inBuckets(joined, bucketOf, PAIRS_PER_BATCH, async (batch) => {
      signal?.throwIfAborted();
      const { scores } = await this.values.run(this.graph, {
        pairs: padSentences(batch, PADDING_STEP),
      });
      const { data } = this.values.take(scores);
      return batch.map((_, row) => ({ meaning: data[2 * row], fluency: data[2 * row + 1] }));
    });
  }
}

/** A generator's own discriminator or judge head, as a Judge of meaning. */
export function discriminatorJudge(generator: TextGenerator, threshold: number): Judge {
  const thresholds = { meaning: threshold, fluency: 0 };
  return {
    thresholds,
    candidateThresholds: thresholds,
    fits: (text) => generator.fits(text),
    score: async (pairs) =>
      (await generator.judge(pairs)).map((meaning) => ({ meaning, fluency: null })),
  };
}
