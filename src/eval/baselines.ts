import { Random } from "../backend/random.js";
import { type Group, sentencesOf } from "../datasets/corpus.js";
import { InputError } from "../errors.js";
import { plainForm } from "../text/words.js";
import type { System } from "./system.js";

export const BASELINE_NAMES = ["copy", "random", "lookup"] as const;
export type BaselineName = (typeof BASELINE_NAMES)[number];

/** From each training sentence to those that it is grouped with. */
function partnersOf(training: Group[]): Map<string, string[]> {
  const partners = new Map<string, string[]>();
  for (const { sentences } of training) {
    const forms = sentences.map(plainForm);
    for (const form of forms) {
      const known = partners.get(form) ?? [];
      known.push(...sentences.filter((_, index) => forms[index] !== form));
      partners.set(form, known);
    }
  }
  return partners;
}

/** A baseline's candidate outputs for a source. With none, the source is copied. */
function choicesOf(
  name: BaselineName,
  test: Group[],
  training: Group[] | undefined,
): (source: string) => string[] {
  if (name === "copy") return () => [];
  if (name === "random") {
    const pool = training ? sentencesOf(training) : test.map(({ sentences }) => sentences[0]);
    return () => pool;
  }
  if (!training)
    throw new InputError("--baseline lookup needs --train, the pairs to look sources up in.");
  const partners = partnersOf(training);
  return (source) => partners.get(plainForm(source)) ?? [];
}

/** Model-free systems, which give reference points for the scores. */
export function baseline(
  name: BaselineName,
  test: Group[],
  training: Group[] | undefined,
  seed: number,
): System {
  const choicesFor = choicesOf(name, test, training);
  return {
    signature: name === "copy" ? "baseline:copy" : `baseline:${name}|seed:${seed}`,
    write: async (sources) =>
      sources.map((source) => {
        const choices = choicesFor(source);
        return { output: choices[new Random(seed, source).below(choices.length)] ?? source };
      }),
  };
}
