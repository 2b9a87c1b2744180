// Checks a rewording from anywhere by the tests that our own must pass.
import { rounded } from "../numbers.js";
import { FIDELITY_GUARDS, type Notice, noticesOf } from "../scoring/guards.js";
import { faultsOf, lowestScores, type TextPair, type Verdict } from "../scoring/judge.js";
import { alignSentences } from "../text/alignment.js";
import { changeOverParts } from "../text/change.js";
import { isForeign } from "../text/language.js";
import { segmentsOf } from "../text/segments.js";
import { findSpans, isRareWord } from "../text/spans.js";
import { plainForm } from "../text/words.js";
import { type CompareRequest, LONGEST_TEXT } from "./options.js";
import { languageName, type Models } from "./passage.js";
import { type Comparison, excerpt } from "./result.js";

/** A comparison that lacks only the Judge's verdicts. */
interface Aligned {
  /** Empty if the texts cannot be judged, for a reason that `reasons` gives. */
  pairs: TextPair[];
  reasons: Notice[];
}

const IDENTICAL: Verdict = { meaning: 1, fluency: 1 };

/** A text's sentences, and what lies between them: code, tables and list marks. */
interface Split {
  sentences: string[];
  layout: string;
}

function split(text: string, english: boolean): Split {
  const segments = segmentsOf(text, { english });
  const gaps = segments.map(({ start }, index) => text.slice(segments[index - 1]?.end ?? 0, start));
  return {
    sentences: segments.map((segment) => segment.text),
    layout: (gaps.join("") + text.slice(segments.at(-1)?.end ?? 0)).replace(/[\s"“”]/g, ""),
  };
}

/** One side as sentences, or why it cannot be read. */
async function read(text: string, side: string, language: string): Promise<Split | Notice> {
  if (text.length > LONGEST_TEXT) {
    return {
      reason: "too-long",
      message: `the ${side} is past the limit of ${LONGEST_TEXT} characters`,
    };
  }
  const parts = split(text, language === "en");
  if (plainForm(parts.sentences.join("")) === "")
    return { reason: "no-words", message: `the ${side} has no words to compare` };
  if (await isForeign(text, language))
    return { reason: "language", message: `the ${side} is not in ${languageName(language)}` };
  return parts;
}

async function align(
  { source, target, keep }: CompareRequest,
  { manifest, judge }: Models,
): Promise<Aligned> {
  const { language } = manifest;
  const english = language === "en";
  const from = await read(source, "source", language);
  const to = await read(target, "target", language);
  if ("reason" in from || "reason" in to)
    return { pairs: [], reasons: [from, to].filter((side) => "reason" in side) };

  const reasons: Notice[] = [];
  if (from.layout !== to.layout)
    reasons.push({
      reason: "protected",
      message: "it changes code, a table or the marks of a list",
    });
  const pairs = alignSentences(from.sentences, to.sentences).map(
    (bead): TextPair => [bead.source.join(" "), bead.target.join(" ")],
  );
  for (const [before, after] of pairs.filter(([before, after]) => before !== after)) {
    if (after === "")
      reasons.push({ reason: "dropped", message: `it leaves out ${excerpt(before)}` });
    else if (before === "") reasons.push({ reason: "added", message: `it adds ${excerpt(after)}` });
    else {
      const long = [before, after].find((text) => judge && !judge.fits(text));
      if (long)
        return {
          pairs: [],
          reasons: [
            { reason: "too-long", message: `${excerpt(long)} is longer than the Judge reads` },
          ],
        };
      const foreign =
        pairs.length > 1 &&
        ((await isForeign(before, language)) || (await isForeign(after, language)));
      if (foreign)
        return {
          pairs: [],
          reasons: [
            {
              reason: "language",
              message: `${excerpt(after)} or its source is not in ${languageName(language)}`,
            },
          ],
        };
      // Rare words are hidden from our generator, but another writer may reword them.
      const spans = findSpans(before, { keep, english }).filter((span) => !isRareWord(span));
      const faults = noticesOf(FIDELITY_GUARDS, after, {
        source: before,
        spans,
        english,
      });
      reasons.push(...located(faults, after, pairs));
    }
  }
  return { pairs, reasons };
}

/** In a text of several sentences, a notice names its own. */
function located(notices: Notice[], sentence: string, pairs: TextPair[]): Notice[] {
  if (pairs.length === 1) return notices;
  return notices.map(({ reason, message }) => ({
    reason,
    message: `${message}, in ${excerpt(sentence)}`,
  }));
}

export async function compareBatch(
  models: Models,
  requests: CompareRequest[],
  signal?: AbortSignal,
): Promise<Comparison[]> {
  const { judge } = models;
  const aligned: Aligned[] = [];
  for (const request of requests) aligned.push(await align(request, models));
  const reworded = aligned
    .flatMap(({ pairs }) => pairs)
    .filter(([before, after]) => before && after && before !== after);
  const scores = (await judge?.score(reworded, signal)) ?? [];
  const verdicts = new Map(scores.map((verdict, index) => [reworded[index], verdict]));

  return requests.map(({ source, target }, index) => {
    const { pairs, reasons } = aligned[index];
    const own = pairs.map((pair): Verdict => {
      const verdict = verdicts.get(pair);
      if (judge && verdict)
        reasons.push(...located(faultsOf(verdict, judge.thresholds), pair[1], pairs));
      // A sentence without a counterpart has lost all of its meaning.
      return verdict ?? (pair[0] === pair[1] ? IDENTICAL : { ...IDENTICAL, meaning: 0 });
    });
    const change = pairs.length > 0 ? rounded(changeOverParts(source, target, pairs)) : null;
    return {
      source,
      target,
      accepted: reasons.length === 0,
      ...lowestScores(judge ? own : []),
      change,
      reasons,
    };
  });
}
