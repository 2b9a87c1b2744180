import { stemmer } from "stemmer";
import { plainWords } from "../text/words.js";

/** Terms in more examples than this are ignored, which bounds the cost of a query. */
const COMMONEST = 2000;

function termsOf(text: string): Set<string> {
  return new Set(plainWords(text).map(stemmer));
}

/** Finds the labelled examples nearest to a text, by the cosine of their TF-IDF vectors. */
export class Neighbours {
  /** The examples that have each term. */
  private readonly postings = new Map<string, number[]>();
  private readonly labels: string[] = [];
  private lengths: Float64Array | undefined;

  add(text: string, label: string): void {
    for (const term of termsOf(text)) {
      const examples = this.postings.get(term);
      if (!examples) this.postings.set(term, [this.labels.length]);
      else if (examples.length <= COMMONEST) examples.push(this.labels.length);
    }
    this.labels.push(label);
    this.lengths = undefined;
  }

  /** For each label, the cosine of its nearest example. A label that shares no term is absent. */
  nearest(text: string): Map<string, number> {
    this.lengths ??= this.measureLengths();
    const products = new Map<number, number>();
    let squares = 0;
    for (const term of termsOf(text)) {
      const examples = this.postings.get(term) ?? [];
      const square = this.squaredWeight(examples);
      squares += square;
      if (square > 0)
        for (const example of examples)
          products.set(example, (products.get(example) ?? 0) + square);
    }
    const cosines = new Map<string, number>();
    for (const [example, product] of products) {
      const label = this.labels[example];
      cosines.set(
        label,
        Math.max(cosines.get(label) ?? 0, product / (this.lengths[example] * Math.sqrt(squares))),
      );
    }
    return cosines;
  }

  private squaredWeight({ length }: number[]): number {
    return length > COMMONEST ? 0 : (1 + Math.log((1 + this.labels.length) / (1 + length))) ** 2;
  }

  private measureLengths(): Float64Array {
    const squares = new Float64Array(this.labels.length);
    for (const examples of this.postings.values()) {
      const square = this.squaredWeight(examples);
      for (const example of examples) squares[example] += square;
    }
    return squares.map(Math.sqrt);
  }
}
