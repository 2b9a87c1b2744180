// The figures of the blind test, from the labels of each source's results.
import { Random } from "../../src/backend/random.js";
import { RESAMPLES } from "../../src/eval/metrics/bootstrap.js";
import { mean } from "../../src/numbers.js";

/** `useful` is good, and also offers something new. */
export const LABELS = ["useful", "good", "clumsy", "wrong"] as const;
export type Label = (typeof LABELS)[number];

export const isGood = (label: Label): boolean => label === "useful" || label === "good";

const shareOf = <Item>(items: Item[], test: (item: Item) => boolean): number =>
  mean(items.map((item) => Number(test(item))));

/** Each source has the labels of its results, best first. */
export function sharesOf(sources: Label[][]): Record<string, number> {
  const [results, firsts] = [sources.flat(), sources.flatMap((labels) => labels.slice(0, 1))];
  return {
    good: shareOf(results, isGood),
    useful: shareOf(results, (label) => label === "useful"),
    wrong: shareOf(results, (label) => label === "wrong"),
    firstGood: shareOf(firsts, isGood),
    firstUseful: shareOf(firsts, (label) => label === "useful"),
    firstWrong: shareOf(firsts, (label) => label === "wrong"),
    withResult: shareOf(sources, (labels) => labels.length > 0),
    withUseful: shareOf(sources, (labels) => labels.includes("useful")),
    withThreeGood: shareOf(sources, (labels) => labels.filter(isGood).length >= 3),
  };
}

/** 95% intervals, from resampling the sources. */
export function intervalsOf(sources: Label[][]): Record<string, number[]> {
  const random = new Random("intervals");
  const samples = Array.from({ length: RESAMPLES }, () =>
    sharesOf(sources.map(() => sources[random.below(sources.length)])),
  );
  const interval = (name: string): number[] => {
    const sorted = Float64Array.from(samples, (sample) => sample[name]).sort();
    return [sorted[0.025 * RESAMPLES], sorted[0.975 * RESAMPLES - 1]];
  };
  return Object.fromEntries(Object.keys(samples[0]).map((name) => [name, interval(name)]));
}

/** How often two labellers agree on good, clumsy or wrong, and Cohen's kappa. */
export function agreementOf(pairs: [Label, Label][]): Record<string, number> {
  const coarse = pairs.map((pair) => pair.map((label) => (isGood(label) ? "good" : label)));
  const same = shareOf(coarse, ([first, second]) => first === second);
  const byChance = ["good", "clumsy", "wrong"]
    .map(
      (label) =>
        shareOf(coarse, ([first]) => first === label) *
        shareOf(coarse, ([, second]) => second === label),
    )
    .reduce((sum, share) => sum + share);
  return { pairs: pairs.length, same, kappa: (same - byChance) / (1 - byChance) };
}
