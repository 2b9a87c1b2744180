import { Tokenizer as LibraryTokenizer } from "@huggingface/tokenizers";
import { joinTokens } from "../text/words.js";
import { MARKERS, UNKNOWN } from "./tokens.js";

/** The content of a `tokenizer.json`, in Hugging Face's format. */
export interface TokenizerDefinition {
  version: string;
  /** The sentinels, numbered after the rest. */
  added_tokens: { id: number; content: string }[];
  normalizer: { type: string } | null;
  pre_tokenizer: object | null;
  post_processor: object | null;
  decoder: object | null;
  model: {
    type: string;
    vocab: Record<string, number> | Piece[];
    unk_token?: string;
    unk_id?: number;
    merges?: [string, string][];
  };
}

/** An entry of a unigram vocabulary. */
export type Piece = [text: string, logProbability: number];

/** One private-use character per token. Those in user text are masked, so none collide. */
export function sentinelTokens(
  count: number,
  firstId: number,
): TokenizerDefinition["added_tokens"] {
  const flags = {
    special: false,
    normalized: false,
    single_word: false,
    lstrip: false,
    rstrip: false,
  };
  return Array.from({ length: count }, (_, index) => ({
    id: firstId + index,
    content: String.fromCharCode(0xe000 + index),
    ...flags,
  }));
}

export class Tokenizer {
  readonly sentinels: string[];
  readonly size: number;
  /** Whether it loses case, which the output must then regain from its source. */
  readonly lowercases: boolean;
  private readonly library: LibraryTokenizer;

  constructor(readonly definition: TokenizerDefinition) {
    this.library = new LibraryTokenizer(definition, { unk_token: MARKERS[UNKNOWN] });
    this.sentinels = definition.added_tokens.map(({ content }) => content);
    this.size = Object.keys(definition.model.vocab).length + this.sentinels.length;
    this.lowercases = definition.normalizer?.type === "Lowercase";
  }

  /** Without start or end markers. */
  encode(text: string): number[] {
    return this.library.tokenize(text).map((token) => this.library.token_to_id(token) ?? UNKNOWN);
  }

  /** An `encode` for corpora. It memoises by word, since no token crosses a word boundary. */
  bulkEncoder(): (text: string) => number[] {
    const known = new Map<string, number[]>();
    return (text) =>
      text.split(/(?= \S)/).flatMap((word) => {
        const ids = known.get(word) ?? this.encode(word);
        known.set(word, ids);
        return ids;
      });
  }

  /** Whether a token starts a word with a letter. Word vocabularies need no space prefix. */
  opensWord(id: number): boolean {
    return (this.definition.decoder ? /^[▁Ġ]\p{L}/u : /^\p{L}/u).test(
      this.library.id_to_token(id) ?? "",
    );
  }

  decode(ids: number[]): string {
    if (ids.length === 0) return "";
    if (this.definition.decoder)
      return this.library.decode(ids, { clean_up_tokenization_spaces: false });
    return joinTokens(ids.map((id) => this.library.id_to_token(id) ?? MARKERS[UNKNOWN]));
  }
}
