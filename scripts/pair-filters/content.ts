import { stemmer } from "stemmer";
import { contentWords } from "../../src/text/english.js";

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
