/** A run of word characters, or one mark of punctuation. */
export const TOKEN_PATTERN = /[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]/gu;

export function lowerCaseTokens(text: string): string[] {
  return text.toLowerCase().match(TOKEN_PATTERN) ?? [];
}

/** The words of a text in lower case, without punctuation. An apostrophe does not split a word. */
export function plainWords(text: string): string[] {
  return (
    text
      .normalize("NFC")
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
  );
}

/** Equal for texts that differ only in case, spacing and punctuation. */
export function plainForm(text: string): string {
  return plainWords(text).join("");
}

const SPELLED_OUT: [RegExp, string][] = [
  [/\bcan't/g, "cannot"],
  [/\bwon't/g, "will not"],
  [/n't\b/g, " not"],
  [/'m\b/g, " am"],
  [/'re\b/g, " are"],
  [/'ve\b/g, " have"],
  [/'ll\b/g, " will"],
  [/'d\b/g, " would"],
  [/(?<=\b(?:what|where|when|who|how|it|that|there|he|she))'s\b/g, " is"],
  [/\bplease\b/g, ""],
];

/** Like `plainForm`, but also ignores English contractions and "please". */
export function wordingOf(text: string): string {
  const lower = text.toLowerCase().replace(/’/g, "'");
  return plainForm(
    SPELLED_OUT.reduce((spelled, [short, long]) => spelled.replace(short, long), lower),
  );
}

/** Joins words and punctuation with the spacing of ordinary prose. */
export function joinTokens(tokens: string[]): string {
  return tokens
    .join(" ")
    .replace(/ (['’/-]) /g, "$1")
    .replace(/ ([.,;:!?%)\]])/g, "$1")
    .replace(/([([$#]) /g, "$1");
}

/** Gives a lower-case model's output the capitals of its source. */
export function restoreCase(output: string, source: string): string {
  const [first = "", ...rest] = source.match(TOKEN_PATTERN) ?? [];
  // The first word has a capital whatever it is, so it counts only if it has another.
  const cased = [...(/.\p{Lu}/u.test(first) ? [first] : []), ...rest, "I"];
  const spellings = new Map(cased.map((word) => [word.toLowerCase(), word]));
  const restored = output.replace(TOKEN_PATTERN, (word) => spellings.get(word) ?? word);
  return /^\p{Lu}/u.test(first)
    ? restored.replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase())
    : restored;
}
