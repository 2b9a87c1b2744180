import { stemmer } from "stemmer";
import { synonymsOf } from "./wordnet.js";

function remembered<Value>(compute: (word: string) => Value): (word: string) => Value {
  const known = new Map<string, Value>();
  return (word) => {
    const value = known.get(word) ?? compute(word);
    known.set(word, value);
    return value;
  };
}

/** METEOR as NLTK computes it. An instance memoises stems and synonyms. */
export class Meteor {
  private readonly stem = remembered(stemmer);
  private readonly synonyms = remembered(synonymsOf);

  /** From 0 to 100, against the reference that suits the output best. */
  score(output: string[], references: string[][]): number {
    return Math.max(...references.map((reference) => this.against(output, reference)));
  }

  private against(output: string[], reference: string[]): number {
    const positions = this.align(output, reference);
    const matches = positions.filter((position) => position >= 0).length;
    if (matches === 0) return 0;
    const chunks = positions.filter(
      (at, index) => at >= 0 && !(at > 0 && positions[index - 1] === at - 1),
    ).length;
    const [precision, recall] = [matches / output.length, matches / reference.length];
    return (
      ((100 * precision * recall) / (0.9 * precision + 0.1 * recall)) *
      (1 - 0.5 * (chunks / matches) ** 3)
    );
  }

  /** Each output token's index in the reference, or −1. Each stage matches right to left. */
  private align(output: string[], reference: string[]): number[] {
    const [outputStems, referenceStems] = [output.map(this.stem), reference.map(this.stem)];
    const stages: ((own: number, other: number) => boolean)[] = [
      (own, other) => output[own] === reference[other],
      (own, other) => outputStems[own] === referenceStems[other],
      // NLTK looks up the stems here, not the words.
      (own, other) => this.synonyms(outputStems[own]).has(referenceStems[other]),
    ];
    const positions = output.map(() => -1);
    const taken = new Set<number>();
    for (const matches of stages) {
      for (let own = output.length - 1; own >= 0; own--) {
        if (positions[own] >= 0) continue;
        positions[own] = reference.findLastIndex(
          (_, other) => !taken.has(other) && matches(own, other),
        );
        taken.add(positions[own]);
      }
    }
    return positions;
  }
}
