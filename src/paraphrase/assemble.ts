import { rounded } from "../numbers.js";
import { changeBetween } from "../text/change.js";
import { plainWords } from "../text/words.js";
import type { ParaphraseSettings } from "./options.js";
import type { Passage } from "./passage.js";
import type { Notice, Paraphrase, ParaphraseResult } from "./result.js";
import type { Candidate, Selection } from "./select.js";

/** What became of one passage. */
export interface Outcome extends Selection {
  passage: Passage;
  declined?: Notice;
}

/** Past this many words, the edit distance of a whole text is too slow, and its passages' are summed. */
const EXACT_CHANGE_WORDS = 1000;

function asParaphrase({ text, verdict, change }: Candidate): Paraphrase {
  return { text, meaning: verdict?.meaning ?? null, change };
}

function published({ text, meaning, change }: Paraphrase): Paraphrase {
  return { text, meaning: meaning === null ? null : rounded(meaning), change: rounded(change) };
}

/** The source with each passage's choice of this rank in its place. One with fewer choices repeats them. */
function rejoin(source: string, reworded: Outcome[], rank: number): Paraphrase {
  const parts = reworded.map(({ passage, chosen }) => ({
    ...passage,
    ...asParaphrase(chosen[rank % chosen.length]),
  }));
  const pieces = parts.map(
    ({ start, text }, index) => source.slice(parts[index - 1]?.end ?? 0, start) + text,
  );
  const text = pieces.join("") + source.slice(parts[parts.length - 1].end);
  const words = plainWords(source).length;
  const edits = parts.reduce(
    (sum, part) => sum + part.change * plainWords(source.slice(part.start, part.end)).length,
    0,
  );
  return {
    text,
    meaning:
      parts[0].meaning === null ? null : Math.min(...parts.map(({ meaning }) => meaning ?? 1)),
    change: words <= EXACT_CHANGE_WORDS ? changeBetween(source, text) : edits / words,
  };
}

function shortfallOf(outcomes: Outcome[], found: number, count: number): Notice | null {
  if (found >= count) return null;
  if (outcomes.every(({ declined }) => declined)) {
    const causes = outcomes.flatMap(({ declined }) => declined ?? []);
    const { reason, message } = causes.find((cause) => cause.reason !== "no-words") ??
      causes[0] ?? { reason: "no-words", message: "It has no words that may change." };
    return { reason, message: `The input was not reworded. ${message}` };
  }
  const tally = new Map<string, number>();
  for (const { reason } of outcomes.flatMap(({ rejected }) => rejected))
    tally.set(reason, (tally.get(reason) ?? 0) + 1);
  const causes = [...tally]
    .sort(([, a], [, b]) => b - a)
    .map(([reason, times]) => `${reason} ${times}`);
  const detail = causes.length > 0 ? ` (rejected: ${causes.join(", ")})` : "";
  return {
    reason: "too-few-variants",
    message: `Found ${found} of ${count} paraphrases${detail}. Another seed or decoder may find more.`,
  };
}

/** A warning for each passage with words that stays as it is among others that change. */
function warningsOf(outcomes: Outcome[]): Notice[] {
  return outcomes
    .filter(({ chosen, declined }) => chosen.length === 0 && declined?.reason !== "no-words")
    .map(
      ({
        passage: { text },
        declined = { reason: "unchanged", message: "No candidate passed." },
      }) => {
        const shown = text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text;
        return {
          reason: declined.reason,
          message: `"${shown}" stays as it is. ${declined.message}`,
        };
      },
    );
}

/** Puts the passages of one input together again. */
export function assemble(
  source: string,
  outcomes: Outcome[],
  { count, explain }: ParaphraseSettings,
): ParaphraseResult {
  const reworded = outcomes.filter(({ chosen }) => chosen.length > 0);
  const found = Math.max(0, ...reworded.map(({ chosen }) => chosen.length));
  const rejected = outcomes.flatMap((outcome) => outcome.rejected);
  return {
    source,
    paraphrases: Array.from({ length: found }, (_, rank) =>
      published(rejoin(source, reworded, rank)),
    ),
    shortfall: shortfallOf(outcomes, found, count),
    warnings: outcomes.length > 1 ? warningsOf(outcomes) : [],
    ...(explain && {
      rejected: rejected.map(({ reason, message, ...rest }) => ({
        ...published(asParaphrase(rest)),
        reason,
        message,
      })),
    }),
  };
}
