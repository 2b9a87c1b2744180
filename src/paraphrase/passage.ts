import type { Proposer } from "../generation/proposer.js";
import type { Manifest } from "../models/manifest.js";
import type { Constraints, Notice } from "../scoring/guards.js";
import type { Judge } from "../scoring/judge.js";
import { isForeign } from "../text/language.js";
import { clausesOf, type Segment, segmentsOf } from "../text/segments.js";
import { replaceSpans } from "../text/spans.js";
import { type PlainText, plainText } from "../text/typed.js";
import { plainWords } from "../text/words.js";
import type { Request } from "./options.js";

/** All that the pipeline knows of its models. */
export interface Models {
  manifest: Manifest;
  proposer: Proposer;
  judge: Judge | undefined;
  /** How many processes share their work. Default 1. */
  jobs?: number;
}

/** One sentence or clause of an input, made plain. `start` and `end` are those of the original. */
export interface Passage extends Segment, PlainText {
  constraints: Constraints;
  /** The caller's own check. */
  veto(candidate: string): Notice | undefined;
  bonus: Request["bonus"];
}

const FIXED = {
  reason: "no-words",
  message:
    "It is a heading, a label, a quotation or part of a letter's frame, which stay as they are.",
};

export function languageName(code: string): string {
  return new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code;
}

export function passagesOf(
  { text, settings, wrapped, veto, guard, bonus }: Request,
  { proposer, judge, manifest }: Models,
): Passage[] {
  const english = manifest.language === "en";
  const options = { keep: [...settings.keep, ...proposer.unknownSymbols(text)], wrapped, english };
  const segments = segmentsOf(text, options).flatMap((sentence) =>
    !sentence.fixed && judge?.fits(sentence.text) === false ? clausesOf(sentence) : sentence,
  );
  return segments.map((segment) => {
    const { start, end } = segment;
    const plain = plainText(segment, options);
    return {
      ...segment,
      ...plain,
      constraints: { source: plain.text, spans: plain.spans, english },
      bonus,
      veto(candidate) {
        const typed = plain.retype(candidate);
        // A veto reads the whole text, so it cannot be applied to one passage of several.
        const whole = segments.length === 1 ? veto : undefined;
        return (
          guard?.(segment.text, typed) ?? whole?.(text.slice(0, start) + typed + text.slice(end))
        );
      },
    };
  });
}

/** Why a passage cannot be reworded, if it cannot. */
export async function declined(
  passage: Passage,
  { proposer, judge, manifest }: Models,
): Promise<Notice | undefined> {
  const { text, spans } = passage;
  if (passage.fixed) return FIXED;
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
