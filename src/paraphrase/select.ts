import { changeBetween } from "../text/change.js";
import { plainForm } from "../text/words.js";
import { faultOf, type JudgedCandidate, type Standard } from "./checks/index.js";
import { contentShift } from "./checks/wording.js";
import type { ParaphraseSettings } from "./options.js";
import type { Notice } from "./result.js";

export interface Selection {
  chosen: JudgedCandidate[];
  rejected: (JudgedCandidate & Notice)[];
}

/** The `change` that each setting aims for. */
const AIMS = { low: 0.15, medium: 0.35, high: 0.65 };
/** How much a candidate gains by differing from those already chosen. */
const VARIETY_WEIGHT = 0.5;

function meritOf({ text, fluency, meaning, change }: JudgedCandidate, source: string, aim: number): number {
  const { total, lost, added } = contentShift(source, text);
  return fluency + (meaning ?? 1 - (lost + added) / (total + 1)) - Math.abs(change - aim);
}

/** Rejects what fails a check, and picks `count` of the rest for meaning, fluency, change and variety. */
export function select(
  candidates: JudgedCandidate[],
  standard: Standard,
  { count, change }: Pick<ParaphraseSettings, "count" | "change">,
): Selection {
  // Several latents often give the very same text, which is one candidate at its likeliest.
  const distinct = new Map(
    candidates.toSorted((a, b) => a.fluency - b.fluency).map((candidate) => [candidate.text, candidate]),
  );
  const ranked = [...distinct.values()]
    .map((candidate) => ({ candidate, merit: meritOf(candidate, standard.source, AIMS[change]), nearest: 1 }))
    .sort((a, b) => b.merit - a.merit);

  const rejected: Selection["rejected"] = [];
  const forms = new Set<string>();
  const passed = ranked.filter(({ candidate }) => {
    const form = plainForm(candidate.text);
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
