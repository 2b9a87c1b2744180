import { changeBetween, unsharedPairs } from "../text/change.js";
import { wordingOf } from "../text/words.js";
import { faultOf, type JudgedCandidate, type Standard } from "./checks/index.js";
import { contentShift } from "./checks/wording.js";
import type { ParaphraseSettings } from "./options.js";
import type { Notice } from "./result.js";

export interface Selection {
  chosen: JudgedCandidate[];
  rejected: (JudgedCandidate & Notice)[];
}

/** The `change` that each setting aims for. */
const AIMS = { low: 0.15, medium: 0.5, high: 0.8 };
/** A logistic fit to model-labelled candidates gave the first four. The last two weigh against near-copies. */
const WEIGHTS = { fluency: 1.5, wayBack: 1, votes: 0.5, lostWord: -0.15, meaning: 2, offAim: -1.5, newPairs: 3 };
/** How much a candidate gains by differing from those already chosen. */
const VARIETY_WEIGHT = 0.5;

/** `votes` counts the draws that gave this text. Until it is judged, a candidate has the benefit of the doubt. */
function meritOf(candidate: JudgedCandidate, votes: number, source: string, aim: number): number {
  const { text, fluency, wayBack, meaning, change } = candidate;
  return (
    WEIGHTS.fluency * fluency +
    WEIGHTS.wayBack * (wayBack ?? 0) +
    WEIGHTS.votes * Math.log(votes) +
    WEIGHTS.lostWord * contentShift(source, text).lost +
    WEIGHTS.meaning * Math.log(meaning ?? 1) +
    WEIGHTS.offAim * Math.abs(change - aim) +
    WEIGHTS.newPairs * Math.min(aim, unsharedPairs(text, source))
  );
}

/** Several latents often give the very same text, which is one candidate at its likeliest. */
export function distinctOf(candidates: JudgedCandidate[]): JudgedCandidate[] {
  return [...new Map(candidates.toSorted((a, b) => a.fluency - b.fluency).map((one) => [one.text, one])).values()];
}

/** Rejects what fails a check, and picks `count` of the rest for meaning, fluency, change and variety. */
export function select(
  candidates: JudgedCandidate[],
  standard: Standard,
  { count, change }: Pick<ParaphraseSettings, "count" | "change">,
): Selection {
  const votesFor = ({ text }: JudgedCandidate): number => candidates.filter((other) => other.text === text).length;
  const ranked = distinctOf(candidates)
    .map((candidate) => ({
      candidate,
      merit: meritOf(candidate, votesFor(candidate), standard.source, AIMS[change]),
      nearest: 1,
    }))
    .sort((a, b) => b.merit - a.merit);

  const rejected: Selection["rejected"] = [];
  const forms = new Set<string>();
  const passed = ranked.filter(({ candidate }) => {
    const form = wordingOf(candidate.text);
    const fault =
      faultOf(candidate, standard) ??
      (forms.has(form) && { reason: "repeat", message: "it repeats another candidate" });
    if (fault) rejected.push({ ...candidate, ...fault });
    else forms.add(form);
    return !fault;
  });

  const chosen: JudgedCandidate[] = [];
  while (chosen.length < count && passed.length > 0) {
    const worths = passed.map(({ merit, nearest }) => merit + VARIETY_WEIGHT * nearest);
    const [{ candidate }] = passed.splice(worths.indexOf(Math.max(...worths)), 1);
    chosen.push(candidate);
    for (const other of passed)
      other.nearest = Math.min(other.nearest, changeBetween(candidate.text, other.candidate.text));
  }
  return { chosen, rejected };
}
