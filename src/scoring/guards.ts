// Checks that need no model, and are exact about what they test.
import { linePrefix } from "../text/layout.js";
import { isRareWord, type Span } from "../text/spans.js";
import { plainForm, plainWords, wordingOf } from "../text/words.js";
import { altersSpans, inventedSpans } from "./spans.js";

/** `reason` is a stable code for programs, and `message` is for people. */
export interface Notice {
  reason: string;
  message: string;
}

/** What a rewording is held to. */
export interface Constraints {
  source: string;
  spans: Span[];
  english: boolean;
}

export interface Check extends Notice {
  fails(target: string, constraints: Constraints): boolean;
}

export function noticesOf(checks: Check[], target: string, constraints: Constraints): Notice[] {
  return checks
    .filter(({ fails }) => fails(target, constraints))
    .map(({ reason, message }) => ({ reason, message }));
}

const BROKEN_CHARACTER = /[\uFFFD\p{Cc}](?<![\t\n\r])/gu;
const CLOSING_QUOTATION = /[.!?]["”]$/;
const spaced = (text: string): string => ` ${plainWords(text).join(" ")} `;

/** Whether a target is its whole source with something added. */
export function padsSource(source: string, target: string): boolean {
  return spaced(target).includes(spaced(source));
}

/** The last word of a lead-in such as "To build it, run:" takes what follows as its object. */
const GOVERNS_NEXT = /\b(?:run|type|enter|use|try|call|add|is|are|includes?|like|as|with|by|to):$/i;

function leadsInLike(source: string, target: string): boolean {
  const ending = GOVERNS_NEXT.exec(source)?.[0] ?? ":";
  return target.endsWith(ending) && target.split(":").length === source.split(":").length;
}

const GENDERS = [/\b(?:he|him|his|himself)\b/i, /\b(?:she|her|hers|herself)\b/i];

/** For our own candidates only: another writer may copy, or use a rare word. */
export const PROPOSAL_GUARDS: Check[] = [
  { reason: "no-words", message: "it has no words", fails: (target) => plainForm(target) === "" },
  {
    reason: "copy",
    message: "it is the input again",
    fails: (target, { source }) =>
      [plainForm, wordingOf].some((form) => form(target) === form(source)),
  },
  {
    reason: "padded",
    message: "it only adds to the input",
    fails: (target, { source }) => padsSource(source, target),
  },
  {
    reason: "grammar",
    message: "it moves the quotation whose full stop ends the sentence",
    fails: (target, { source }) =>
      CLOSING_QUOTATION.test(source) && !CLOSING_QUOTATION.test(target),
  },
  {
    reason: "grammar",
    message: "it does not lead into what follows the colon",
    fails: (target, { source }) => source.endsWith(":") && !leadsInLike(source, target),
  },
  {
    reason: "protected",
    message: "it begins like a list, a heading or a quotation",
    fails: (target, { source }) => linePrefix(target) !== linePrefix(source),
  },
  {
    reason: "invented",
    message: "it has a word that neither the input nor the dictionary has",
    fails: (target, { source, english }) => inventedSpans(source, target, english).some(isRareWord),
  },
  {
    reason: "invented",
    message: 'it has a "he" or "she" that the input lacks',
    fails: (target, { source, english }) =>
      english && GENDERS.some((pronoun) => pronoun.test(target) && !pronoun.test(source)),
  },
];

export const FIDELITY_GUARDS: Check[] = [
  {
    reason: "garbled",
    message: "it holds a broken character",
    fails: (target, { source }) =>
      (target.match(BROKEN_CHARACTER) ?? []).some((character) => !source.includes(character)),
  },
  {
    reason: "protected",
    message: "it changes, loses or repeats protected text",
    fails: (target, { source, spans }) => altersSpans(source, spans, target),
  },
  {
    reason: "invented",
    message: "it has a name, number or markup that the input lacks",
    fails: (target, { source, english }) =>
      !inventedSpans(source, target, english).every(isRareWord),
  },
];
