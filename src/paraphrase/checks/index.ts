import type { Candidate } from "../../decode/generator.js";
import type { Span } from "../../text/spans.js";
import { plainForm, wordingOf } from "../../text/words.js";
import type { Notice, Paraphrase } from "../result.js";
import { altersDirection } from "./direction.js";
import { altersNegation, altersPersons, altersQuantities } from "./facts.js";
import { altersRoles, altersVoice } from "./roles.js";
import { altersSpans, inventsSpans } from "./spans.js";
import { padsSource, strays, stumbles, stutters } from "./wording.js";

export interface JudgedCandidate extends Candidate, Paraphrase {
  /** The mean log-probability of the source's tokens given this text, which is low where something was lost. */
  wayBack: number | null;
}

/** What a candidate is held to. */
export interface Standard {
  source: string;
  spans: Span[];
  /** Most checks know English only. */
  english: boolean;
  meaningThreshold: number | null;
  /** The caller's own check. */
  veto?: (candidate: string) => Notice | undefined;
}

type Test = (candidate: JudgedCandidate, standard: Standard) => boolean;

function inEnglish(test: (source: string, candidate: string) => boolean): Test {
  return ({ text }, { source, english }) => english && test(source, text);
}

const CHECKS: [reason: string, message: string, fails: Test][] = [
  ["unfinished", "it ran past the model's length limit", ({ finished }) => !finished],
  ["no-words", "it has no words", ({ text }) => plainForm(text) === ""],
  [
    "copy",
    "it is the input again",
    ({ text }, { source }) => [plainForm, wordingOf].some((form) => form(text) === form(source)),
  ],
  [
    "garbled",
    "it holds a broken character or stutters",
    ({ text }, { source }) =>
      stutters(source, text) || (text.match(/[\uFFFD\p{Cc}]/gu) ?? []).some((character) => !source.includes(character)),
  ],
  [
    "protected",
    "it changes, loses or repeats protected text",
    ({ text }, { source, spans }) => altersSpans(source, spans, text),
  ],
  [
    "invented",
    "it has a name, number or non-word that the input lacks",
    ({ text }, { source, english }) => inventsSpans(source, text, english),
  ],
  ["grammar", "it has the wrong article or verb, or opens or ends wrongly", inEnglish(stumbles)],
  ["padded", "it only adds to the input", ({ text }, { source }) => padsSource(source, text)],
  ["negation", "it adds or drops a negation", inEnglish(altersNegation)],
  ["quantity", "it changes a number or a day", inEnglish(altersQuantities)],
  ["direction", "it turns a word into its opposite", inEnglish(altersDirection)],
  [
    "roles",
    "it changes who does what, or from where to where",
    inEnglish((source, text) => [altersRoles, altersVoice, altersPersons].some((alters) => alters(source, text))),
  ],
  [
    "content",
    "it changes too many of the words that carry the meaning",
    (candidate, standard) => standard.meaningThreshold === null && inEnglish(strays)(candidate, standard),
  ],
];

const DOUBTED = { reason: "meaning", message: "the discriminator doubts that it means the same" };
/** Candidates are ranked again after each verdict of the discriminator, and what the rules say of them stays the same. */
const broken = new WeakMap<JudgedCandidate, Notice | undefined>();

/** The first check that a candidate fails. */
export function faultOf(candidate: JudgedCandidate, standard: Standard): Notice | undefined {
  if (!broken.has(candidate)) {
    const failed = CHECKS.find(([, , fails]) => fails(candidate, standard));
    broken.set(candidate, failed ? { reason: failed[0], message: failed[1] } : standard.veto?.(candidate.text));
  }
  return broken.get(candidate) ?? ((candidate.meaning ?? 1) < (standard.meaningThreshold ?? 0) ? DOUBTED : undefined);
}
