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

/** METEOR as NLTK computes it. An instance remembers the stems and synonyms that it has looked up. */
export class Meteor {
  private readonly stem = remembered(stemmer);
  private readonly synonyms = remembered(synonymsOf);

  /** From 0 to 100, against the reference that suits the output best. */
  score(output: string[], references: string[][]): number {
    return Math.max(...references.map((reference) => this.against(output, reference)));
  }

  private against(output: string[], reference: string[]): number {
    const places = this.align(output, reference);
    const matches = places.filter((place) => place >= 0).length;
    if (matches === 0) return 0;
    const chunks = places.filter(
      (place, index) => place >= 0 && !(place > 0 && places[index - 1] === place - 1),
    ).length;
    const [precision, cache] = [matches / output.length, matches / reference.length];
    return (
      ((100 * precision * cache) / (0.9 * precision + 0.1 * cache)) *
      (1 - 0.5 * (chunks / matches) ** 3)
    );
  }

  /** For each token of the output, its place in the reference or −1. Each stage works from the end. */
  private align(output: string[], reference: string[]): number[] {
    const [outputStems, referenceStems] = [output.map(this.stem), reference.map(this.stem)];
    const stages: ((own: number, other: number) => boolean)[] = [
      (own, other) => output[own] === reference[other],
      (own, other) => outputStems[own] === referenceStems[other],
      // NLTK looks up the stems here, not the words.
      (own, other) => this.synonyms(outputStems[own]).has(referenceStems[other]),
    ];
    const places = output.map(() => -1);
    const taken = new Set<number>();
    for (const matches of stages) {
      for (let own = output.length - 1; own >= 0; own--) {
        if (places[own] >= 0) continue;
        places[own] = reference.findLastIndex(
          (_, other) => !taken.has(other) && matches(own, other),
        );
        taken.add(places[own]);
      }
    }
    return places;
  }
}
