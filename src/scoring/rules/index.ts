// Rules of thumb about English. docs/judge.md has what each catches beyond the Judge.
import type { Check } from "../guards.js";
import { altersDirection } from "./direction.js";
import { altersNegation, altersPersons, altersQuantities } from "./facts.js";
import { altersRoles, altersVoice } from "./roles.js";
import { hasGrammarSlip, repeatsWords } from "./wording.js";

function rule(
  reason: string,
  message: string,
  test: (source: string, target: string) => boolean,
): Check {
  return {
    reason,
    message,
    fails: (target, { source, english }) => english && test(source, target),
  };
}

export const RULES: Check[] = [
  rule("garbled", "it repeats words", repeatsWords),
  rule("grammar", "it has the wrong article or verb, or opens or ends wrongly", hasGrammarSlip),
  rule("negation", "it adds or drops a negation", altersNegation),
  rule("quantity", "it changes a number or a day", altersQuantities),
  rule("direction", "it turns a word into its opposite", altersDirection),
  rule("roles", "it changes who does what, or from where to where", altersRoles),
  rule("roles", "it makes the one done to the doer", altersVoice),
  rule("roles", "it changes who is spoken of", altersPersons),
];
