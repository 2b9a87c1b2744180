import { groupsOf } from "../backend/buckets.js";
import { rounded } from "../numbers.js";
import { lowestScores } from "../scoring/judge.js";
import { changeOverParts } from "../text/change.js";
import type { ParaphraseSettings } from "./options.js";
import type { Passage } from "./passage.js";
import { excerpt, type Notice, type Paraphrase, type ParaphraseResult } from "./result.js";
import type { Candidate, Selection } from "./select.js";

/** What became of one passage. */
export interface Outcome extends Selection {
  passage: Passage;
  declined?: Notice;
}

const NO_WORDS = { reason: "no-words", message: "It has no words that may change." };
const UNCHANGED = { reason: "unchanged", message: "No rewording of it was good enough." };

/** What a shortfall says of the candidates that were rejected for each reason. */
const CAUSES = Object.entries({
  "might change the meaning": ["meaning", "unlikely"],
  "did not read well": ["fluency", "grammar", "garbled", "unfinished", "no-words"],
  "changed text that must stay": ["protected", "invented"],
  "were no shorter": ["style"],
  "said nothing new": ["copy", "padded", "repeat", "in-file"],
});

function published(text: string, parts: Candidate[], change: number): Paraphrase {
  return {
    text,
    ...lowestScores(parts.flatMap(({ verdict }) => verdict ?? [])),
    change: rounded(change),
  };
}

/** The source with each passage replaced by its choice of this rank, modulo their number. */
function rejoin(source: string, reworded: Outcome[], rank: number): Paraphrase {
  const parts = reworded.map(({ chosen }) => chosen[rank % chosen.length]);
  const passages = reworded.map(({ passage }) => passage);
  const pieces = passages.map(
    ({ start, retype }, at) =>
      source.slice(passages[at - 1]?.end ?? 0, start) + retype(parts[at].text),
  );
  const text = pieces.join("") + source.slice(passages[passages.length - 1].end);
  const pairs = passages.map((passage, at): [string, string] => [passage.text, parts[at].text]);
  return published(text, parts, changeOverParts(source, text, pairs));
}

function shortfallOf(outcomes: Outcome[], found: number, count: number): Notice | null {
  if (found >= count) return null;
  if (outcomes.every(({ declined }) => declined)) {
    const causes = outcomes.flatMap(({ declined }) => declined ?? []);
    const { reason, message } =
      causes.find((cause) => cause.reason !== "no-words") ?? causes[0] ?? NO_WORDS;
    return { reason, message: `The input was not reworded. ${message}` };
  }
  const causes = outcomes
    .flatMap(({ rejected }) => rejected)
    .map(
      ({ reason }) =>
        CAUSES.find(([, reasons]) => reasons.includes(reason))?.[0] ?? "did not suit this file",
    );
  const commonest = groupsOf(causes, (cause) => cause).sort((a, b) => b.length - a.length);
  const listed = commonest.slice(0, 2).map(([cause]) => cause);
  const detail =
    listed.length > 0 ? ` Other wordings were left out because they ${listed.join(" or ")}.` : "";
  return {
    reason: "too-few-variants",
    message: `Found ${found} of ${count} paraphrases.${detail}`,
  };
}

/** A warning for each passage with words that stays as it is among others that change. */
function warningsOf(outcomes: Outcome[]): Notice[] {
  return outcomes
    .filter(({ chosen, declined }) => chosen.length === 0 && declined?.reason !== "no-words")
    .map(({ passage, declined: { reason, message } = UNCHANGED }) => ({
      reason,
      message: `${excerpt(passage.text)} stays as it is. ${message}`,
    }));
}

/** Puts the passages of one input together again. */
export function assemble(
  source: string,
  outcomes: Outcome[],
  { count, explain }: ParaphraseSettings,
): ParaphraseResult {
  const reworded = outcomes.filter(({ chosen }) => chosen.length > 0);
  const found = Math.max(0, ...reworded.map(({ chosen }) => chosen.length));
  const rejected = outcomes
    .flatMap(({ rejected, passage }) =>
      rejected.map((one) => ({ ...one, text: passage.retype(one.text) })),
    )
    .map(({ reason, message, ...one }) => ({
      ...published(one.text, [one], one.change),
      reason,
      message,
    }));
  return {
    source,
    paraphrases: Array.from({ length: found }, (_, rank) => rejoin(source, reworded, rank)),
    shortfall: shortfallOf(outcomes, found, count),
    warnings: outcomes.length > 1 ? warningsOf(outcomes) : [],
    ...(explain && { rejected }),
  };
}
