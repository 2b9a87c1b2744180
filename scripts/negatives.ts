// Spoils a sentence by rule, so that a judge meets pairs that share most of their words and not their meaning.
import { stemmer } from "stemmer";
import type { Random } from "../src/backend/random.js";
import { FUNCTION_WORDS } from "../src/text/english.js";
import { findSpans, replaceSpans, type Span } from "../src/text/spans.js";
import { plainForm } from "../src/text/words.js";
import { CONTRASTS } from "./pair-filters/direction.js";

/** The lower-case content words of a sentence. */
function wordsOf(sentence: string): Span[] {
  return [...sentence.matchAll(/(?<![\p{L}'’-])\p{Ll}{3,}(?![\p{L}'’-])/gu)]
    .filter(([word]) => !FUNCTION_WORDS.has(word))
    .map(({ 0: text, index }) => ({ start: index, end: index + text.length, text, kind: "name" }));
}

/** The word before, and a regular ending: words that share both can mostly stand in each other's place. */
function slotOf(sentence: string, { start, text }: Span): string {
  return `${/\S*(?= $)/.exec(sentence.slice(0, start).toLowerCase())?.[0]} ${/(ing|ed|ly|s)$/.exec(text)?.[0]}`;
}

export class Spoiler {
  private readonly fillers = new Map<string, string[]>();
  private readonly spans: Span[];

  /** Wrong words and names are drawn from `corpus`. */
  constructor(
    corpus: string[],
    private readonly random: Random,
  ) {
    for (const sentence of corpus) {
      for (const word of wordsOf(sentence)) {
        const slot = slotOf(sentence, word);
        if (!this.fillers.get(slot)?.push(word.text)) this.fillers.set(slot, [word.text]);
      }
    }
    this.spans = corpus.flatMap((sentence) => findSpans(sentence, { english: true }));
  }

  /** By one of the ways that apply to the sentence, if any does. */
  spoil(sentence: string): string | undefined {
    const ways = [this.negate, this.oppose, this.swap, this.rename, this.replace, this.drop];
    for (const way of this.random.shuffled(ways)) {
      const spoiled = way.call(this, sentence);
      if (spoiled && plainForm(spoiled) !== plainForm(sentence)) return spoiled;
    }
    return undefined;
  }

  private pick<Item>(items: Item[] = []): Item | undefined {
    return items[this.random.below(items.length)];
  }

  private negate(sentence: string): string | undefined {
    const negation =
      /\b(?:(is|are|was|were|do|does|did|has|have|could|should|would)n't|(\w+) (?:not|never))\b/i;
    if (negation.test(sentence)) return sentence.replace(negation, "$1$2");
    // A negative question often asks what the plain one does.
    return sentence.endsWith("?")
      ? undefined
      : sentence.replace(/ (is|are|was|were|will|should|must|can) /, " $1 not ");
  }

  private oppose(sentence: string): string | undefined {
    const options = wordsOf(sentence).flatMap((word) =>
      CONTRASTS.filter((poles) => poles.flat().includes(word.text)).map((poles) => ({
        word,
        poles,
      })),
    );
    const choice = this.pick(options);
    const other =
      choice && this.pick(choice.poles.filter((pole) => !pole.includes(choice.word.text)));
    return other && replaceSpans(sentence, [choice.word], () => other[0]);
  }

  private swap(sentence: string): string | undefined {
    const names = findSpans(sentence, { english: true }).filter(({ kind }) => kind === "name");
    const nouns = wordsOf(sentence).filter((word) =>
      /^(the|my|a|our|your) /.test(slotOf(sentence, word)),
    );
    const [first, second] = this.random
      .shuffled(names.length >= 2 ? names : nouns)
      .slice(0, 2)
      .sort((a, b) => a.start - b.start);
    // The members of a list may change places freely.
    if (!second || /,|\b(and|or)\b/.test(sentence.slice(first.end, second.start))) return undefined;
    return replaceSpans(sentence, [first, second], (_, index) => [second, first][index].text);
  }

  private rename(sentence: string): string | undefined {
    const span = this.pick(findSpans(sentence, { english: true }));
    const other = this.pick(this.spans);
    return span && other?.kind === span.kind
      ? replaceSpans(sentence, [span], () => other.text)
      : undefined;
  }

  private replace(sentence: string): string | undefined {
    const word = this.pick(wordsOf(sentence));
    const other = word && this.pick(this.fillers.get(slotOf(sentence, word)));
    return other && stemmer(other) !== stemmer(word.text)
      ? replaceSpans(sentence, [word], () => other)
      : undefined;
  }

  private drop(sentence: string): string | undefined {
    const tails = sentence.matchAll(
      /,? (?:and|but|because|when|if|after|before|while|until|without|from|with|in|at|for) /g,
    );
    const tail = this.pick(
      [...tails].filter(({ index }) => index > 15 && wordsOf(sentence.slice(index)).length > 0),
    );
    return tail && sentence.slice(0, tail.index) + (/[.?!]$/.exec(sentence)?.[0] ?? "");
  }
}
