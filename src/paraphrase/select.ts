import type { Proposal } from "../generation/proposer.js";
import type { Manifest } from "../models/manifest.js";
import type { Notice } from "../scoring/guards.js";
import type { Verdict } from "../scoring/judge.js";
import { contentShift } from "../scoring/rules/wording.js";
import { changeBetween, unsharedPairs } from "../text/change.js";
import { wordingOf } from "../text/words.js";
import type { ParaphraseSettings } from "./options.js";

export interface Candidate extends Proposal {
  /** How many draws gave this text. */
  votes: number;
  change: number;
  /** Why it is rejected: by a guard, a rule or the Judge. */
  fault?: Notice;
  reverseLogProb?: number;
  verdict?: Verdict;
}

export interface Selection {
  chosen: Candidate[];
  rejected: (Candidate & Notice)[];
}

type Weights = Manifest["ranking"];

/** The `change` that each setting aims for. */
const AIMS = { low: 0.15, medium: 0.5, high: 0.8 };
const REPEAT = { reason: "repeat", message: "it repeats another candidate" };

/** An unjudged candidate counts as meaning 1. */
function scoreOf(candidate: Candidate, source: string, aim: number, weights: Weights): number {
  const { text, logProb, reverseLogProb = 0, votes, verdict, change } = candidate;
  return (
    weights.logProb * logProb +
    weights.reverseLogProb * reverseLogProb +
    weights.votes * Math.log(votes) +
    weights.lostWord * contentShift(source, text).lost +
    weights.meaning * Math.log(verdict?.meaning ?? 1) +
    weights.offAim * Math.abs(change - aim) +
    weights.newPairs * Math.min(aim, unsharedPairs(text, source))
  );
}

/** Picks `count` of the candidates without a fault, for their scores and their variety. */
export function select(
  candidates: Candidate[],
  source: string,
  { count, change }: Pick<ParaphraseSettings, "count" | "change">,
  weights: Weights,
): Selection {
  const ranked = candidates
    .map((candidate) => ({
      candidate,
      score: scoreOf(candidate, source, AIMS[change], weights),
      nearest: 1,
    }))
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
