import { stemmer } from "stemmer";
import { contentWords } from "../../text/english.js";
import { plainWords } from "../../text/words.js";

/** Whether the candidate doubles a word, or repeats a pair of words, where the source does not. */
export function repeatsWords(source: string, candidate: string): boolean {
  const repeats = (text: string): number => {
    const words = plainWords(text);
    const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
    return (
      pairs.length -
      new Set(pairs).size +
      words.filter((word, index) => word === words[index - 1]).length
    );
  };
  return repeats(candidate) > repeats(source);
}

const WRONG_ARTICLE =
  /\b[Aa] (?!eu|onc?e\b)[aeio]\p{Ll}{2}|\b[Aa]n [bcdfgj-np-tv-z][aeiouhlr]\p{Ll}|\b[Aa] 8/gu;

const DISAGREEMENT =
  /\b(?:(?:is|was|does) (?:there )?(?:the|my|your|all|any) \p{Ll}{2,}[^\W\dsiu]s|(?:does|is|has) i|are i|between \S+ to)\b(?!')/giu;
const CLOSING_QUOTATION = /[.!?]["”]$/;

/** Whether it mistakes "a" for "an" or "is" for "are", or moves protected text to where its case or its full stop does not fit. */
export function hasGrammarSlip(source: string, candidate: string): boolean {
  const [before, after] = [source, candidate].map(
    (text) => [WRONG_ARTICLE, DISAGREEMENT].flatMap((slip) => text.match(slip) ?? []).length,
  );
  const lostCapital = /^\p{Lu}\p{Ll}*\b/u.test(source) && /^\p{Ll}+[ ,']/u.test(candidate);
  return (
    after > before ||
    lostCapital ||
    (CLOSING_QUOTATION.test(source) && !CLOSING_QUOTATION.test(candidate))
  );
}

/** How many of the source's content words there are, and how many the candidate has lost and added. */
export function contentShift(
  source: string,
  candidate: string,
): { total: number; lost: number; added: number } {
  const [before, after] = [source, candidate].map((text) => contentWords(text).map(stemmer));
  const unmatched = [...after];
  const kept = before.filter(
    (word) => unmatched.includes(word) && unmatched.splice(unmatched.indexOf(word), 1),
  );
  return { total: before.length, lost: before.length - kept.length, added: unmatched.length };
}
