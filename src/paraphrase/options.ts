import { z } from "zod";
import { searchSettings } from "../decode/generator.js";

export const LARGEST_COUNT = 100;
export const LONGEST_TEXT = 100_000;

export interface ParaphraseOptions {
  /** How many paraphrases to return, up to 100. Default 3. */
  count?: number;
  /** On one machine, the same text, options and seed give the same result. Default 0. */
  seed?: number;
  /** Phrases that must come through unchanged, besides names, numbers and markup. */
  keep?: string[];
  /** How much rewording to aim for. Default `medium`. */
  change?: "low" | "medium" | "high";
  /** Default `greedy`, or `sample` for a model without a latent. */
  decoder?: "greedy" | "beam" | "sample";
  /** The width of the beam, up to 50. Default 5. */
  beam?: number;
  /** Returns the model's first `count` outputs, unchecked and unranked. */
  raw?: boolean;
  /** Adds `rejected` to the result. */
  explain?: boolean;
  signal?: AbortSignal;
}

export const paraphraseOptions = z.strictObject({
  ...searchSettings,
  decoder: searchSettings.decoder.unwrap().optional(),
  count: z.int().min(1).max(LARGEST_COUNT).default(3),
  keep: z.array(z.string().trim().min(1).max(1000)).max(1000).default([]),
  change: z.enum(["low", "medium", "high"]).default("medium"),
  raw: z.boolean().default(false),
  explain: z.boolean().default(false),
  signal: z.instanceof(AbortSignal).optional(),
});
export type ParaphraseSettings = z.infer<typeof paraphraseOptions>;
