// The alternatives of each sentence, and the Judge's view of each edit.
import type {
  Comparison,
  ParaphraseOptions,
  WorkerParaphraser,
} from "../src/apps/browser/client.js";
import { wordingOf } from "../src/text/words.js";
import type { Sentence } from "./draft.js";

const SHOWN_AT_ONCE = 3;
/** "Try others" gives up after this many seeds in a row without a new wording. */
const FRUITLESS_SEEDS = 2;
const MEANING_REASONS = ["meaning", "protected", "invented", "dropped", "added"];

export type Wishes = Pick<ParaphraseOptions, "change" | "style"> & { keep: string[] };

export interface Offer {
  texts: string[];
  /** Why there are none, as a shortfall's reason. */
  reason?: string;
  /** Set once "Try others" has found nothing new. */
  exhausted: boolean;
  /** Found, and not shown yet. */
  waiting: string[];
  seen: Set<string>;
  seed: number;
}

export class Offers {
  private readonly offers = new Map<string, Offer>();
  private readonly verdicts = new Map<string, Comparison>();

  constructor(private readonly paraphraser: Pick<WorkerParaphraser, "paraphrase" | "compare">) {}

  /** A kept word that a sentence lacks does not change its alternatives. */
  static keyOf({ typed }: Sentence, { change, style, keep }: Wishes): string {
    const present = keep.filter((word) => typed.toLowerCase().includes(word.toLowerCase()));
    return JSON.stringify([typed, change, style, present]);
  }

  of(sentence: Sentence, wishes: Wishes): Offer | undefined {
    return this.offers.get(Offers.keyOf(sentence, wishes));
  }

  /** Finds a sentence's first alternatives, or replaces them with some that it has not had. */
  async find(sentence: Sentence, wishes: Wishes, signal: AbortSignal): Promise<void> {
    const earlier = this.of(sentence, wishes);
    const offer = earlier ?? { texts: [], exhausted: false, waiting: [], seen: new Set(), seed: 0 };
    const [seeds, count] = earlier ? [FRUITLESS_SEEDS, 2 * SHOWN_AT_ONCE] : [1, SHOWN_AT_ONCE];
    for (let tried = 0; tried < seeds && offer.waiting.length === 0; tried++) {
      const options = { ...wishes, count, seed: offer.seed, signal };
      const { paraphrases, shortfall } = await this.paraphraser.paraphrase(sentence.typed, options);
      const isNew = (text: string): boolean =>
        offer.seen.size < offer.seen.add(wordingOf(text)).size;
      offer.waiting = paraphrases.map(({ text }) => text).filter(isNew);
      offer.reason = shortfall?.reason;
      offer.seed++;
    }
    if (offer.waiting.length > 0) offer.texts = offer.waiting.splice(0, SHOWN_AT_ONCE);
    else offer.exhausted = earlier !== undefined;
    this.offers.set(Offers.keyOf(sentence, wishes), offer);
  }

  /** Whether an edit may have changed the meaning, or undefined until it has been checked. */
  doubts({ original, typed }: Sentence): boolean | undefined {
    const verdict = this.verdicts.get(JSON.stringify([original, typed]));
    return verdict?.reasons.some(({ reason }) => MEANING_REASONS.includes(reason));
  }

  async check({ original, typed }: Sentence, signal: AbortSignal): Promise<void> {
    const verdict = await this.paraphraser.compare(original, typed, { signal });
    this.verdicts.set(JSON.stringify([original, typed]), verdict);
  }
}
