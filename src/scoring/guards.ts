import type { Proposal } from "../generation/proposer.js";
import type { Span } from "../text/spans.js";
import { plainForm, wordingOf } from "../text/words.js";
import { altersDirection } from "./rules/direction.js";
import { altersNegation, altersPersons, altersQuantities } from "./rules/facts.js";
import { altersRoles, altersVoice } from "./rules/roles.js";
import { changesContent, hasGrammarSlip, padsSource, repeatsWords } from "./rules/wording.js";
import { altersSpans, inventsSpans } from "./spans.js";

/** `reason` is a stable code for programs, and `message` is for people. */
export interface Notice {
  reason: string;
  message: string;
}

/** What a candidate is held to. */
export interface Constraints {
  source: string;
  spans: Span[];
  /** Most checks know English only. */
  english: boolean;
  /** Whether a Judge will check its meaning. */
  judged: boolean;
  /** The caller's own check. */
  veto?: (candidate: string) => Notice | undefined;
}

type Checked = Pick<Proposal, "text" | "finished">;
type Test = (candidate: Checked, constraints: Constraints) => boolean;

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
      repeatsWords(source, text) ||
      (text.match(/[\uFFFD\p{Cc}]/gu) ?? []).some((character) => !source.includes(character)),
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
  [
    "grammar",
    "it has the wrong article or verb, or opens or ends wrongly",
    inEnglish(hasGrammarSlip),
  ],
  ["padded", "it only adds to the input", ({ text }, { source }) => padsSource(source, text)],
  ["negation", "it adds or drops a negation", inEnglish(altersNegation)],
  ["quantity", "it changes a number or a day", inEnglish(altersQuantities)],
  ["direction", "it turns a word into its opposite", inEnglish(altersDirection)],
  [
    "roles",
    "it changes who does what, or from where to where",
    inEnglish((source, text) =>
      [altersRoles, altersVoice, altersPersons].some((alters) => alters(source, text)),
    ),
  ],
  [
    "content",
    "it changes too many of the words that carry the meaning",
    (candidate, constraints) =>
      !constraints.judged && inEnglish(changesContent)(candidate, constraints),
  ],
];

/** The first check that a candidate fails. */
export function faultOf(candidate: Checked, constraints: Constraints): Notice | undefined {
  const failed = CHECKS.find(([, , fails]) => fails(candidate, constraints));
  return failed ? { reason: failed[0], message: failed[1] } : constraints.veto?.(candidate.text);
}
