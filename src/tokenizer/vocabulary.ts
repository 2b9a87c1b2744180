import { ByteLevelPreTokenizer } from "@huggingface/tokenizers";
import { z } from "zod";
import { lowerCaseTokens, TOKEN_PATTERN } from "../text/words.js";
import { learnMerges } from "./merges.js";
import { sentinelTokens, type TokenizerDefinition } from "./tokenizer.js";
import { MARKERS, UNKNOWN } from "./tokens.js";

const BYTE_LEVEL = {
  type: "ByteLevel",
  add_prefix_space: false,
  trim_offsets: false,
  use_regex: true,
} as const;

/** The 256 printable characters by which byte-level vocabularies write the bytes. */
const BYTE_ALPHABET = Array.from({ length: 324 }, (_, code) => code)
  .filter((code) => code > 32 && (code < 127 || code > 160) && code !== 173)
  .map((code) => String.fromCharCode(code));

export const vocabularySettings = z
  .strictObject({
    /** `word`: the commonest words, lower-cased. `subword`: lossless byte-level BPE. */
    kind: z.enum(["word", "subword"]),
    /** An upper bound: a small corpus gives fewer. */
    size: z.int().min(MARKERS.length + 1),
    /** Tokens, beyond `size`, that stand in for protected spans. */
    sentinels: z.int().min(0).max(64).default(0),
  })
  .refine(
    ({ kind, size }) => kind === "word" || size >= MARKERS.length + BYTE_ALPHABET.length,
    `a subword vocabulary needs a size of at least ${MARKERS.length + BYTE_ALPHABET.length}`,
  );
export type VocabularySettings = z.infer<typeof vocabularySettings>;

function countPieces(
  sentences: Iterable<string>,
  split: (text: string) => string[],
): Map<string, number> {
  const counts = new Map<string, number>();
  for (const sentence of sentences)
    for (const piece of split(sentence)) counts.set(piece, (counts.get(piece) ?? 0) + 1);
  return counts;
}

/** Markers are plain entries, not `added_tokens`, so text that spells one stays text. */
function numbered(tokens: string[]): Record<string, number> {
  return Object.fromEntries([...new Set([...MARKERS, ...tokens])].map((token, id) => [token, id]));
}

const COMMON = { version: "1.0", added_tokens: [], post_processor: null };

function learnWords(sentences: Iterable<string>, size: number): TokenizerDefinition {
  const counts = countPieces(sentences, lowerCaseTokens);
  const commonest = [...counts].sort(([, a], [, b]) => b - a).slice(0, size - MARKERS.length);
  return {
    ...COMMON,
    normalizer: { type: "Lowercase" },
    pre_tokenizer: {
      type: "Split",
      pattern: { Regex: TOKEN_PATTERN.source },
      behavior: "Removed",
      invert: true,
    },
    decoder: null,
    model: {
      type: "WordLevel",
      vocab: numbered(commonest.map(([word]) => word)),
      unk_token: MARKERS[UNKNOWN],
    },
  };
}

function learnSubwords(sentences: Iterable<string>, size: number): TokenizerDefinition {
  const splitter = new ByteLevelPreTokenizer(BYTE_LEVEL);
  const counts = countPieces(sentences, (text) => splitter.pre_tokenize_text(text));
  const merges = learnMerges(counts, size - MARKERS.length - BYTE_ALPHABET.length);
  return {
    ...COMMON,
    normalizer: null,
    pre_tokenizer: BYTE_LEVEL,
    decoder: BYTE_LEVEL,
    model: {
      type: "BPE",
      vocab: numbered([...BYTE_ALPHABET, ...merges.map((pair) => pair.join(""))]),
      merges,
    },
  };
}

function withSentinels(definition: TokenizerDefinition, count: number): TokenizerDefinition {
  const size = Object.keys(definition.model.vocab).length;
  return { ...definition, added_tokens: sentinelTokens(count, size) };
}

export function learnVocabulary(
  sentences: string[],
  { kind, size, sentinels = 0 }: VocabularySettings,
): TokenizerDefinition {
  const plain =
    sentinels > 0 ? sentences.flatMap((sentence) => sentence.split(/\p{Co}/u)) : sentences;
  return withSentinels(
    kind === "word" ? learnWords(plain, size) : learnSubwords(plain, size),
    sentinels,
  );
}
