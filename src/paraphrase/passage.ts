import type { Source } from "../generation/masked-prompt.js";
import type { Proposer } from "../generation/proposer.js";
import type { Manifest } from "../models/manifest.js";
import type { Constraints, Notice } from "../scoring/guards.js";
import type { Judge } from "../scoring/judge.js";
import { isForeign } from "../text/language.js";
import { type Segment, segmentsOf } from "../text/segments.js";
import { replaceSpans } from "../text/spans.js";
import { plainWords, withApostrophes } from "../text/words.js";
import type { Request } from "./options.js";

/** All that the pipeline knows of its models. */
export interface Models {
  manifest: Manifest;
  proposer: Proposer;
  judge: Judge | undefined;
}

/** One sentence or clause of an input. */
export interface Passage extends Segment, Source {
  constraints: Constraints;
}

const CLAUSE_JOINT_BEFORE = /(?:\S [—–-] |—|; |\p{Ll} )$/u;

export function passagesOf(
  { text: given, settings, wrapped, veto }: Request,
  models: Models,
): Passage[] {
  const { proposer, judge, manifest } = models;
  const english = manifest.language === "en";
  const input = english && settings.keep.length === 0 ? withApostrophes(given) : given;
  const keep = [...settings.keep, ...proposer.unknownSymbols(input)];
  const segments = segmentsOf(input, { keep, wrapped, english }, (text, spans) =>
    proposer.prefersClauses({ text, spans }),
  );
  return segments.map(({ start, end, spans }) => {
    const text = input.slice(start, end);
    const midSentence = CLAUSE_JOINT_BEFORE.test(input.slice(Math.max(0, start - 4), start));
    // A veto reads the whole text, so it cannot be applied to one passage of several.
    const ownVeto: Request["veto"] = (candidate) =>
      segments.length > 1
        ? undefined
        : veto?.(input.slice(0, start) + candidate + input.slice(end));
    const constraints = {
      source: text,
      spans,
      english,
      judged: judge !== undefined,
      veto: ownVeto,
    };
    return { start, end, text, spans, midSentence, constraints };
  });
}

/** Why a passage cannot be reworded, if it cannot. */
export async function declined(
  passage: Passage,
  { proposer, manifest }: Models,
): Promise<Notice | undefined> {
  const { text, spans } = passage;
  if (await isForeign(text, manifest.language)) {
    const name = new Intl.DisplayNames("en", { type: "language" }).of(manifest.language);
    return { reason: "language", message: `This model rewords ${name} only.` };
  }
  if (plainWords(replaceSpans(text, spans, () => " ")).length === 0) {
    return {
      reason: "no-words",
      message: spans.length > 0 ? "It has no words that may change." : "It has no words.",
    };
  }
  if (proposer.fits(passage)) return undefined;
  return {
    reason: "too-long",
    message: `It is longer than the ${manifest.longestInput} tokens that this model reads.`,
  };
}
