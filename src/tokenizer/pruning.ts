import { isEnglishWord } from "../text/english.js";
import { type Piece, sentinelTokens, Tokenizer, type TokenizerDefinition } from "./tokenizer.js";
import { MARKERS, UNKNOWN } from "./tokens.js";

const METASPACE = { type: "Metaspace", replacement: "▁", prepend_scheme: "first" };

function unigram(pieces: Piece[], sentinels: number): TokenizerDefinition {
  // Spaces become ▁ before pieces are sought, so no text can spell a marker that holds one.
  const vocab = [...MARKERS.map((marker): Piece => [marker.replace(">", " >"), 0]), ...pieces];
  return {
    version: "1.0",
    added_tokens: sentinelTokens(sentinels, vocab.length),
    normalizer: { type: "NFKC" },
    pre_tokenizer: METASPACE,
    post_processor: null,
    decoder: METASPACE,
    model: { type: "Unigram", unk_id: UNKNOWN, vocab },
  };
}

/**
 * Prunes a pretrained unigram vocabulary to `size` entries. All single characters stay, to keep
 * its coverage. The rest are the commonest pieces that the sentences use or are English words.
 */
export function pruneVocabulary(
  pieces: Piece[],
  sentences: string[],
  { size, sentinels, english }: { size: number; sentinels: number; english: boolean },
): TokenizerDefinition {
  const ids = sentences.flatMap(new Tokenizer(unigram(pieces, 0)).bulkEncoder());
  const uses = new Float64Array(MARKERS.length + pieces.length);
  for (const id of ids) uses[id]++;
  const worthOf = ([text, logProbability]: Piece, used: number): number => {
    if ([...text].length === 1) return Infinity;
    const wanted = used > 0 || (english && isEnglishWord(text.replace("▁", "")));
    return wanted ? used / (ids.length + 1) + Math.exp(logProbability) : logProbability;
  };
  const ranked = pieces
    .map((piece, index) => ({ piece, worth: worthOf(piece, uses[MARKERS.length + index]) }))
    .sort((a, b) => b.worth - a.worth || 0);
  const kept = new Set(
    ranked
      .filter(({ worth }, rank) => rank < size - MARKERS.length || worth === Infinity)
      .map(({ piece }) => piece),
  );
  return unigram(
    pieces.filter((piece) => kept.has(piece)),
    sentinels,
  );
}
