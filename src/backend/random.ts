import CRC32 from "crc-32";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";

/** Draws discarded after seeding, since similar keys give correlated initial states. */
const STIRRING_DRAWS = 16;

/** A stream of random numbers that depends on its key alone, such as `(seed, text, draw)`. */
export class Random {
  private readonly generator: RandomGenerator;

  constructor(...key: (string | number)[]) {
    const text = key.join("\u001f");
    const forwards = CRC32.str(text);
    const backwards = CRC32.str([...text].reverse().join(""));
    // CRC32 and xoroshiro are both linear, so the multiplications add non-linearity.
    const state = [
      forwards,
      backwards,
      Math.imul(forwards, 0x9e3779b1) | 1,
      Math.imul(backwards, 0x85ebca6b),
    ];
    this.generator = xoroshiro128plusFromState(state);
    for (let draw = 0; draw < STIRRING_DRAWS; draw++) this.generator.next();
  }

  /** In [0, 1). */
  uniform(): number {
    return uniformFloat64(this.generator);
  }

  /** A whole number from 0 to `count` − 1. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  normals(length: number): Float32Array {
    return Float32Array.from({ length }, () => this.normal());
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other], result[last]];
    }
    return result;
  }
}
