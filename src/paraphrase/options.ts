import { z } from "zod";
import { InputError } from "../errors.js";
import { searchSettings } from "../generation/text-generator.js";
import { hasFormLatent, type Manifest } from "../models/manifest.js";
import { MOST_KEPT, phrasesIn } from "./keep.js";
import type { Notice } from "./result.js";

export const LARGEST_COUNT = 100;
export const LONGEST_TEXT = 100_000;

export const STYLES = ["formal", "casual", "simple", "short"] as const;

/** Refuses a style that the model has not learned, or an exemplar that it cannot follow. */
export function checkControls(
  { style, like }: Pick<ParaphraseOptions, "style" | "like">,
  manifest: Manifest,
): void {
  const { settings } = manifest;
  if (like !== undefined && !hasFormLatent(manifest))
    throw new InputError("This model has no latent of form, so it cannot follow --like.");
  if (style === undefined || (settings.styles as string[] | undefined)?.includes(style)) return;
  throw new InputError(`This model has not learned the style ${style}. The bundled one has.`);
}

export function checkText(text: unknown): string {
  if (typeof text !== "string")
    throw new InputError(`The text to paraphrase must be a string, not ${typeof text}.`);
  if (text.length > LONGEST_TEXT) {
    throw new InputError(
      `The text has ${text.length} characters, and the limit is ${LONGEST_TEXT}.`,
    );
  }
  return text;
}

export interface ParaphraseOptions {
  /** How many paraphrases to return, up to 100. Default 3. */
  count?: number;
  /** On one machine, the same text, options and seed give the same result. Default 0. */
  seed?: number;
  /** Phrases, and matches of patterns, that must stay besides names, numbers and markup. */
  keep?: (string | RegExp)[];
  /** How much rewording to aim for. Default `medium`. */
  change?: "low" | "medium" | "high";
  /** By default results keep the source's register. It needs a model that has learned styles. */
  style?: (typeof STYLES)[number];
  /** A sentence whose form to follow. It needs a model with a latent of form, as SCSVED has. */
  like?: string;
  /** By default the model's own choice, which for the bundled one is `beam`. */
  decoder?: "greedy" | "beam" | "sample";
  /** The width of the beam, up to 50. Default 5. */
  beam?: number;
  /** Returns the model's first `count` outputs, unchecked and unranked. */
  raw?: boolean;
  /** Adds `rejected` to the result. */
  explain?: boolean;
  signal?: AbortSignal;
}

// `instanceof` fails across realms, as under Jest.
const isRegExp = (value: unknown): boolean =>
  Object.prototype.toString.call(value) === "[object RegExp]";
const phrase = z.string().trim().min(1).max(1000);

/** The options that are plain data, and so can cross to a worker. */
export const paraphraseSettings = z.strictObject({
  ...searchSettings,
  decoder: searchSettings.decoder.unwrap().optional(),
  count: z.int().min(1).max(LARGEST_COUNT).default(3),
  keep: z.array(phrase).max(MOST_KEPT).default([]),
  change: z.enum(["low", "medium", "high"]).default("medium"),
  style: z.enum(STYLES).optional(),
  like: phrase.optional(),
  raw: z.boolean().default(false),
  explain: z.boolean().default(false),
});
export type ParaphraseSettings = z.infer<typeof paraphraseSettings>;

export const paraphraseOptions = paraphraseSettings.extend({
  keep: z
    .array(phrase.or(z.custom<RegExp>(isRegExp)))
    .max(MOST_KEPT)
    .default([]),
  signal: z.instanceof(AbortSignal).optional(),
});
export type ParsedOptions = z.infer<typeof paraphraseOptions>;

/** A request for one text, with the patterns of `keep` turned into phrases. */
export function requestFor(text: string, { signal, keep, ...settings }: ParsedOptions): Request {
  return { text: checkText(text), settings: { ...settings, keep: phrasesIn(text, keep) } };
}

export interface Pair {
  source: string;
  target: string;
}
export const pairSchema = z.object({ source: z.string(), target: z.string() });

export type CompareOptions = Pick<ParaphraseOptions, "keep" | "signal">;
export const compareOptions = paraphraseOptions.pick({ keep: true, signal: true });

export interface CompareRequest extends Pair {
  keep: string[];
}

/** One text of a batch. */
export interface Request {
  text: string;
  settings: ParaphraseSettings;
  /** Whether every line break in it merely wraps a paragraph, as in Markdown. */
  wrapped?: boolean;
  /** A check of the caller's own, on the whole text. */
  veto?: (paraphrase: string) => Notice | undefined;
  /** The same, on each sentence. */
  guard?: (sentence: string, paraphrase: string) => Notice | undefined;
  /** What the caller adds to a reworded sentence's score, to rank it. */
  bonus?: (paraphrase: string) => number;
}

/** Graphs are built at their first use. This request builds them all, ahead of a user's. */
export const WARM_UP: Request = {
  text: "Is it ready?",
  settings: paraphraseSettings.parse({ count: 1, raw: true }),
};
