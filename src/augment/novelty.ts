import { stemmer } from "stemmer";
import { plainWords } from "../text/words.js";

/** A new pair of words shows a new construction, and counts for less than a new word. */
const PAIR_WEIGHT = 0.5;

function termsOf(text: string): { words: string[]; pairs: string[] } {
  const words = plainWords(text).map(stemmer);
  return { words, pairs: words.map((word, at) => `${words[at - 1] ?? ""} ${word}`) };
}

/** The words, and pairs of neighbouring words, that a label's examples have. */
export class LabelWording {
  constructor(private readonly terms = new Set<string>()) {}

  add(text: string): void {
    const { words, pairs } = termsOf(text);
    for (const term of [...words, ...pairs]) this.terms.add(term);
  }

  /** The weighted share of a text's terms that are new to the label, from 0 to 1. */
  novelty(text: string): number {
    const { words, pairs } = termsOf(text);
    const fresh = (terms: string[]): number => terms.filter((term) => !this.terms.has(term)).length;
    return (fresh(words) + PAIR_WEIGHT * fresh(pairs)) / (1 + PAIR_WEIGHT) / (words.length || 1);
  }

  copy(): LabelWording {
    return new LabelWording(new Set(this.terms));
  }
}

/**
 * Picks up to `count` texts from the rows' lists. It goes round the rows, so that none has two more
 * than another that still has any, and in a round takes the most novel first.
 */
export function mostNovel(lists: string[][], count: number, known: LabelWording): number[][] {
  const wording = known.copy();
  const chosen: number[][] = lists.map(() => []);
  for (let left = count; left > 0; left--) {
    const open = [...lists.keys()].filter((row) => chosen[row].length < lists[row].length);
    const fewest = Math.min(...open.map((row) => chosen[row].length));
    const offers = open
      .filter((row) => chosen[row].length === fewest)
      .flatMap((row) => lists[row].map((text, at) => ({ row, at, text })))
      .filter(({ row, at }) => !chosen[row].includes(at))
      .map((offer) => ({ ...offer, novelty: wording.novelty(offer.text) }));
    if (offers.length === 0) break;
    const best = offers.reduce((most, offer) => (offer.novelty > most.novelty ? offer : most));
    chosen[best.row].push(best.at);
    wording.add(best.text);
  }
  return chosen;
}
