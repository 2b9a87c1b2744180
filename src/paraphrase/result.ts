import type { Notice } from "../scoring/guards.js";

export type { Notice };

export interface Paraphrase {
  text: string;
  /** The discriminator's probability that it means what the source does, or null for a model without one. */
  meaning: number | null;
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
