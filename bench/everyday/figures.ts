// What is measured of a system's results for a set of inputs.

import { score } from "../../src/eval/metrics/index.js";
import { mean } from "../../src/numbers.js";
import { padsSource } from "../../src/scoring/rules/wording.js";
import { altersSpans, inventsSpans } from "../../src/scoring/spans.js";
import { unsharedPairs } from "../../src/text/change.js";
import { findSpans } from "../../src/text/spans.js";
import { plainForm, withApostrophes } from "../../src/text/words.js";
import { jsonFile, python } from "../measure.js";

export const COUNT = 3;
/** A result is really changed when at least this share of its word pairs is new. */
const REAL_CHANGE = 0.3;

export interface Answer {
  source: string;
  texts: string[];
}

interface Verdict {
  entailed: boolean;
  /** GPT-2's loss a token, less the source's. */
  lossRise: number;
}

/** Without results that are empty, or equal the source or each other. */
function distinctTexts({ source, texts }: Answer): string[] {
  const forms = texts.map(plainForm);
  return texts.filter(
    (_, at) => !["", plainForm(source), ...forms.slice(0, at)].includes(forms[at]),
  );
}

/** Asks the judges about every result at once, as they are slow to load. */
export function verdictsOn(answers: Answer[]): Map<string, Verdict> {
  const pairs = answers.flatMap((answer) =>
    distinctTexts(answer).map((text) => [answer.source, text]),
  );
  const verdicts = python<Verdict[]>("bench/everyday/judges.py", jsonFile(pairs));
  return new Map(pairs.map((pair, index) => [JSON.stringify(pair), verdicts[index]]));
}

/** Mending "what s" is no rewording. */
export function reallyChanged(answer: Answer): Answer {
  const texts = distinctTexts(answer).filter(
    (text) => unsharedPairs(text, withApostrophes(answer.source)) >= REAL_CHANGE,
  );
  return { ...answer, texts };
}

/** Shares of the results asked for. Only those that are really changed need verdicts. */
export function leadOf(answers: Answer[], verdicts: Map<string, Verdict>): Record<string, number> {
  const changed = answers
    .map(reallyChanged)
    .flatMap(({ source, texts }) => texts.map((text) => JSON.stringify([source, text])));
  const asked = COUNT * answers.length;
  return {
    changed: changed.length / asked,
    entailedAndChanged: changed.filter((pair) => verdicts.get(pair)?.entailed).length / asked,
  };
}

export function figuresOf(
  answers: Answer[],
  verdicts: Map<string, Verdict>,
): Record<string, number> {
  const results = answers.flatMap((answer) =>
    distinctTexts(answer).map((text) => ({
      source: withApostrophes(answer.source),
      text,
      ...(verdicts.get(JSON.stringify([answer.source, text])) as Verdict),
    })),
  );
  const having = (least: number): number =>
    mean(answers.map((answer) => Number(distinctTexts(answer).length >= least)));
  const count = (test: (result: (typeof results)[number]) => boolean): number =>
    results.filter(test).length;
  const rows = results.map(({ source, text }) => ({ source, output: text, references: [source] }));
  return {
    inputs: answers.length,
    results: results.length,
    withOne: having(1),
    withThree: having(COUNT),
    entailed: count(({ entailed }) => entailed) / results.length,
    ...leadOf(answers, verdicts),
    bleuOri: score(rows).scores.bleuOri,
    pairsNew: mean(results.map(({ source, text }) => unsharedPairs(text, source))),
    pairsGone: mean(results.map(({ source, text }) => unsharedPairs(source, text))),
    containingSource: count(({ source, text }) => padsSource(source, text)),
    lossRise: mean(results.map(({ lossRise }) => lossRise)),
    spanFaults: count(
      ({ source, text }) =>
        altersSpans(source, findSpans(source, { english: true }), text) ||
        inventsSpans(source, text, true),
    ),
  };
}
