import type { Proposer } from "../generation/proposer.js";
import type { Manifest } from "../models/manifest.js";
import type { Constraints, Notice } from "../scoring/guards.js";
import type { Judge } from "../scoring/judge.js";
import { isForeign } from "../text/language.js";
import { clausesOf, type Segment, segmentsOf } from "../text/segments.js";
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
export interface Passage extends Segment {
  constraints: Constraints;
  /** The caller's own check. */
  veto(candidate: string): Notice | undefined;
}

export function languageName(code: string): string {
  return new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code;
}

export function passagesOf(
  { text: given, settings, wrapped, veto }: Request,
  { proposer, judge, manifest }: Models,
): Passage[] {
  const english = manifest.language === "en";
  const input = english && settings.keep.length === 0 ? withApostrophes(given) : given;
  const keep = [...settings.keep, ...proposer.unknownSymbols(input)];
  const segments = segmentsOf(input, { keep, wrapped, english }).flatMap((sentence) =>
    judge?.fits(sentence.text) === false ? clausesOf(sentence) : sentence,
  );
  return segments.map(({ start, end, ...segment }) => ({
    start,
    end,
    ...segment,
    constraints: { source: segment.text, spans: segment.spans, english },
    // A veto reads the whole text, so it cannot be applied to one passage of several.
    veto: (candidate) =>
      segments.length > 1
        ? undefined
        : veto?.(input.slice(0, start) + candidate + input.slice(end)),
  }));
}

/** Why a passage cannot be reworded, if it cannot. */
export async function declined(
  passage: Passage,
  { proposer, judge, manifest }: Models,
): Promise<Notice | undefined> {
  const { text, spans } = passage;
  if (await isForeign(text, manifest.language)) {
    return {
      reason: "language",
      message: `This model rewords ${languageName(manifest.language)} only.`,
    };
  }
  if (plainWords(replaceSpans(text, spans, () => " ")).length === 0) {
    return {
      reason: "no-words",
      message: spans.length > 0 ? "It has no words that may change." : "It has no words.",
    };
  }
  if (judge?.fits(text) === false)
    return { reason: "too-long", message: "It is longer than the Judge reads." };
  if (proposer.fits(passage)) return undefined;
  return {
    reason: "too-long",
    message: `It is longer than the ${manifest.longestInput} tokens that this model reads.`,
  };
}
