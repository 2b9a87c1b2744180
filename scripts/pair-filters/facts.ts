import { wordSet } from "../../src/text/english.js";
import { plainWords } from "../../src/text/words.js";

const NEGATIONS = wordSet(`
  not no never none nobody nothing nowhere neither without cannot unable impossible hardly barely scarcely
  dont doesnt didnt isnt arent wasnt werent cant couldnt wont wouldnt shouldnt mustnt neednt havent hasnt hadnt aint
  fail fails failed lack lacks lacked unless
`);

/** Phrases whose negative word denies nothing: "whether or not", "no matter", "…, isn't it?" */
const IDLE_NEGATION = /\bor not\b|\bno matter\b|\bnot only\b|, \w+n['’]t \w+\?/gi;

function negations(text: string): number {
  return plainWords(text.replace(IDLE_NEGATION, " ")).filter((word) => NEGATIONS.has(word)).length;
}

/** It errs on the safe side: "not easy" to "hard" is refused too. */
export function altersNegation(source: string, candidate: string): boolean {
  return negations(source) !== negations(candidate);
}

/** Numbers and days written as words. "One" and "second" are more often something else. */
const QUANTITIES = wordSet(`
  zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
  nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion dozen half twice
  third fourth fifth sixth seventh eighth ninth tenth today tonight tomorrow yesterday noon midnight
`);

const BOUNDED =
  /\b(?:over|under|above|below|(?:more|less|fewer) than|at (?:least|most)|up to|about|around|nearly|almost|approximately|roughly) \p{Sc}?\d/iu;

/** Whether a change by an amount has become a change to it, or a bound has become an exact figure. */
function altersFigures(source: string, candidate: string): boolean {
  const [before, after] = [source, candidate].map((text) => text.toLowerCase());
  const figures = [...before.matchAll(/\b(by|to) (\p{Sc}?\d\S*?)(?=[.,?!]?(?: |$))/gu)];
  const turned = figures.some(([, word, figure]) => {
    const other = `${word === "by" ? "to" : "by"} ${figure}`;
    return after.includes(` ${other}`) && !before.includes(other);
  });
  return turned || BOUNDED.test(source) !== BOUNDED.test(candidate);
}

/** Whether one numbered thing has become several: "order 4471" to "orders 4471". */
function pluralises(source: string, candidate: string): boolean {
  const numbered = (text: string): string[] => text.toLowerCase().match(/\p{L}+ #?\d{3,}/gu) ?? [];
  const [before, after] = [source, candidate].map(numbered);
  return before.some((one) => !after.includes(one) && after.includes(one.replace(" ", "s ")));
}

export function altersQuantities(source: string, candidate: string): boolean {
  const quantities = (text: string): string =>
    String(
      plainWords(text)
        .filter((word) => QUANTITIES.has(word))
        .sort(),
    );
  return (
    quantities(source) !== quantities(candidate) ||
    altersFigures(source, candidate) ||
    pluralises(source, candidate)
  );
}

/** Who is spoken of. The speaker and the listener are left out, as a request may name them or not. */
const PERSONS = [
  "he him his hes himself",
  "she her hers shes herself",
  "we us our ours weve ourselves",
].map(wordSet);
const SPEAKER = wordSet("i me my mine im ive myself");

export function altersPersons(source: string, candidate: string): boolean {
  const [before, after] = [source, candidate].map((text) =>
    plainWords(text.replace(/\blet['’]s\b/gi, "we")),
  );
  const has = (words: string[], person: Set<string>): boolean =>
    words.some((word) => person.has(word));
  const ownerSwapped = before.includes("my")
    ? after.includes("your") && !before.includes("your")
    : before.includes("your") && after.includes("my") && !has(before, SPEAKER);
  const selfSwapped = [
    ["myself", "yourself"],
    ["yourself", "myself"],
  ].some(([was, is]) => before.includes(was) && !before.includes(is) && after.includes(is));
  return (
    ownerSwapped ||
    selfSwapped ||
    PERSONS.some((person) => has(before, person) !== has(after, person))
  );
}
