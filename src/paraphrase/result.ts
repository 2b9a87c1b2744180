import type { Notice } from "../scoring/guards.js";

export type { Notice };

export interface Paraphrase {
  text: string;
  /** The Judge's probability that it means what the source does, or null without a Judge. */
  meaning: number | null;
  /** The Judge's probability that it is well formed, or null from one that knows only meaning. */
  fluency: number | null;
  /** Word-level edit distance from the source over the longer length, from 0 to 1. */
  change: number;
}

export interface ParaphraseResult {
  source: string;
  /** Best first. */
  paraphrases: Paraphrase[];
  /** Why fewer came back than were asked for. */
  shortfall: Notice | null;
  warnings: Notice[];
  /** With `explain`: the candidates that were turned down. */
  rejected?: (Paraphrase & Notice)[];
}

/** The scores are null where the texts could not be read, for a reason that `reasons` gives. */
export interface Comparison extends Pick<Paraphrase, "meaning" | "fluency"> {
  source: string;
  target: string;
  /** Whether `target` is a faithful, well-formed rewording. Being a copy is not held against it. */
  accepted: boolean;
  change: number | null;
  /** Why it is not accepted. */
  reasons: Notice[];
}

/** The start of a sentence in quotes, for a message. */
export function excerpt(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return `"${line.length > 60 ? `${line.slice(0, 60).toWellFormed()}…` : line}"`;
}
