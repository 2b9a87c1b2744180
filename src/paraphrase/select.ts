import { stemmer } from "stemmer";
import type { Proposal } from "../generation/proposer.js";
import type { Manifest } from "../models/manifest.js";
import type { Notice } from "../scoring/guards.js";
import type { Verdict } from "../scoring/judge.js";
import { changeBetween } from "../text/change.js";
import { contentWords } from "../text/english.js";
import { wordingOf } from "../text/words.js";
import type { ParaphraseSettings } from "./options.js";

export interface Candidate extends Proposal {
  /** How many draws gave this text. */
  votes: number;
  change: number;
  /** From the caller. */
  bonus?: number;
  /** Why it is rejected: by a guard or the Judge. */
  fault?: Notice;
  verdict?: Verdict;
  /** The probability that it is good, where the manifest says how to reckon one. */
  quality?: number;
}

export interface Selection {
  chosen: Candidate[];
  rejected: (Candidate & Notice)[];
}

/** The `change` that each setting aims for. */
const AIMS = { low: 0.15, medium: 0.5, high: 0.8 };
const REPEAT = { reason: "repeat", message: "it repeats another candidate" };

/** Whether a rewording has a content word that its source lacks. */
export function hasNewWord(source: string, target: string): boolean {
  const known = new Set(contentWords(source).map(stemmer));
  return contentWords(target).some((word) => !known.has(stemmer(word)));
}

/**
 * Picks up to `count` of the candidates without a fault. The probability that one is
 * good comes first, and the weights are small beside it.
 */
export function select(
  candidates: Candidate[],
  source: string,
  { count, change }: Pick<ParaphraseSettings, "count" | "change">,
  weights: Manifest["ranking"],
): Selection {
  const scoreOf = ({
    text,
    verdict,
    quality,
    logProb,
    change: own,
    bonus = 0,
  }: Candidate): number =>
    bonus +
    (quality ?? (verdict?.meaning ?? 1) * (verdict?.fluency ?? 1)) +
    weights.logProb * logProb +
    weights.newWord * Number(hasNewWord(source, text)) +
    weights.offAim * Math.abs(own - AIMS[change]);
  const ranked = candidates
    .map((candidate) => ({ candidate, score: scoreOf(candidate), nearest: 1 }))
    .sort((a, b) => b.score - a.score);

  const rejected: Selection["rejected"] = [];
  const forms = new Set<string>();
  const passed = ranked.filter(({ candidate }) => {
    const form = wordingOf(candidate.text);
    const fault = candidate.fault ?? (forms.has(form) && REPEAT);
    if (fault) rejected.push({ ...candidate, ...fault });
    else forms.add(form);
    return !fault;
  });

  const chosen: Candidate[] = [];
  while (chosen.length < count && passed.length > 0) {
    const totals = passed.map(({ score, nearest }) => score + weights.variety * nearest);
    const [{ candidate }] = passed.splice(totals.indexOf(Math.max(...totals)), 1);
    chosen.push(candidate);
    for (const other of passed)
      other.nearest = Math.min(other.nearest, changeBetween(candidate.text, other.candidate.text));
  }
  return { chosen, rejected };
}
