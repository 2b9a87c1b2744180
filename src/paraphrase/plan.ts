// What to ask of the model in each round of drawing.
import type { Draw, Generator, SearchSettings } from "../decode/generator.js";
import type { ParaphraseSettings } from "./options.js";

/** A passage that is still short of paraphrases gets another round, up to this many. */
export const ROUNDS = 3;
/** Latents drawn in a round for each paraphrase asked for, since many give one text and many are rejected. */
const DRAWS_PER_RESULT = 6;
/** The draws of a round take these in turn. */
const COPY_PENALTIES = { low: [0, 0, 1], medium: [0, 1, 2], high: [1, 2, 3] };
/** The standard deviation of the latents. Wider than the prior, it finds more forms that are no less fluent. */
const SPREAD = 2;

export type Search = Omit<SearchSettings, "seed">;

/** Greedy decoding errs least. Where it finds too little, more latents would mostly find the same again. */
export function searchFor(generator: Generator, { decoder, beam }: ParaphraseSettings, round: number): Search {
  return { decoder: decoder ?? (generator.network.noiseWidth > 0 && round === 0 ? "greedy" : "sample"), beam };
}

export function drawsFor(generator: Generator, prompt: string, settings: ParaphraseSettings, round: number): Draw[] {
  const { count, raw, seed, change } = settings;
  const wanted = raw ? count : count * DRAWS_PER_RESULT;
  const draws = generator.drawsOf(prompt, wanted, {
    ...searchFor(generator, settings, round),
    seed,
    firstDraw: round * wanted,
  });
  const penalties = COPY_PENALTIES[change];
  return raw
    ? draws
    : draws.map((draw, index) => ({ ...draw, spread: SPREAD, copyPenalty: penalties[index % penalties.length] }));
}
