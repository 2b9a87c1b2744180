import { isEnglishWord } from "./english.js";
import { findSpans, replaceSpans } from "./spans.js";
import { plainWords } from "./words.js";

/** The language of a model with no dominant training language. No input counts as foreign. */
export const UNDETERMINED = "und";

/** The score margin needed to call a text foreign. Smaller ones are unreliable on short text. */
const CLEAR_LEAD = 0.15;
const MANY_UNKNOWN_WORDS = 5;

function prose(text: string): string {
  const literals = findSpans(text, { english: false });
  return replaceSpans(text, literals, () => " ");
}

/** Whether half the words or more are English, leaving out capitalised ones, which may be names. */
function looksEnglish(text: string): boolean {
  const words = (text.match(/[\p{L}\p{M}'’]+/gu) ?? []).filter(
    (word) => isEnglishWord(word) || !/^\p{Lu}/u.test(word),
  );
  const known = words.filter(isEnglishWord).length;
  return known > 0 && known > words.length / 2;
}

/** The identifier takes a moment and 60 MB to load, so plain English never reaches it. */
async function identify(
  text: string,
): Promise<{ language: string; reliable: boolean; lead: (over: string) => number }> {
  const { eld } = await import("eld/extrasmall");
  const result = eld.detect(text);
  const scores = result.getScores();
  return {
    language: result.language,
    reliable: result.isReliable(),
    lead: (over) => (scores[result.language] ?? 0) - (scores[over] ?? 0),
  };
}

/** Whether a text is clearly not in `language`, an ISO 639-1 code. */
export async function isForeign(text: string, language: string): Promise<boolean> {
  const words = prose(text);
  if (language === UNDETERMINED || (language === "en" && looksEnglish(words))) return false;
  if (language === "en" && !/\p{sc=Latin}/u.test(words)) return /\p{L}/u.test(words);
  const { reliable, lead } = await identify(words);
  if (language !== "en") return lead(language) > CLEAR_LEAD;
  // The identifier takes English jargon and typos for another language, but seldom reliably.
  if (reliable) return lead(language) > CLEAR_LEAD / 2;
  const unknown = plainWords(words).filter((word) => !isEnglishWord(word));
  return lead(language) > CLEAR_LEAD && unknown.length >= MANY_UNKNOWN_WORDS;
}

/** The language that four in five of the sentences are in, if there is one. */
export async function languageOf(sentences: string[]): Promise<string> {
  const counts = new Map<string, number>();
  for (const words of sentences.map(prose)) {
    const language = looksEnglish(words) ? "en" : (await identify(words)).language;
    counts.set(language, (counts.get(language) ?? 0) + 1);
  }
  return [...counts].find(([, count]) => count >= 0.8 * sentences.length)?.[0] || UNDETERMINED;
}
