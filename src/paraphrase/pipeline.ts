import type { Candidate } from "../decode/generator.js";
import { InputError } from "../errors.js";
import type { OpenModel } from "../store/open.js";
import { changeBetween } from "../text/change.js";
import { assemble, type Outcome } from "./assemble.js";
import type { JudgedCandidate } from "./checks/index.js";
import { LONGEST_TEXT, type ParaphraseSettings } from "./options.js";
import { declined, type Passage, passagesOf } from "./passage.js";
import type { ParaphraseResult } from "./result.js";
import { select } from "./select.js";

/** Latents drawn in a round for each paraphrase asked for, since many give one text and many are rejected. */
const DRAWS_PER_RESULT = 6;
/** A passage that is still short of paraphrases gets another round, up to this many. */
const ROUNDS = 3;

interface Work extends Outcome {
  candidates: JudgedCandidate[];
}

export function checkText(text: unknown): void {
  if (typeof text !== "string") throw new InputError(`The text to paraphrase must be a string, not ${typeof text}.`);
  if (text.length > LONGEST_TEXT) {
    throw new InputError(`The text has ${text.length} characters, and the limit is ${LONGEST_TEXT}.`);
  }
}

async function judged(
  passage: Passage,
  candidates: Candidate[],
  { generator, manifest }: OpenModel,
): Promise<JudgedCandidate[]> {
  const outputs = [...new Set(candidates.map(({ text }) => text))];
  const meanings =
    manifest.meaningThreshold === null ? [] : await generator.judge(outputs.map((text) => [passage.prompt, text]));
  return candidates.map((candidate) => {
    const text = passage.finish(candidate.text);
    const meaning = meanings[outputs.indexOf(candidate.text)] ?? null;
    return { ...candidate, text, meaning, change: changeBetween(passage.standard.source, text) };
  });
}

async function drawRound(model: OpenModel, works: Work[], round: number, settings: ParaphraseSettings): Promise<void> {
  const { generator } = model;
  const { count, raw, seed, beam, signal } = settings;
  const decoder = settings.decoder ?? (generator.network.noiseWidth > 0 ? "greedy" : "sample");
  const draws = raw ? count : count * DRAWS_PER_RESULT;
  const prompts = works.map(({ passage }) => passage.prompt);
  const drawn = await generator.draw(prompts, draws, { seed, decoder, beam, signal, firstDraw: round * draws });
  for (const [index, work] of works.entries()) {
    const fresh = raw ? drawn[index].map(([best]) => best) : drawn[index].flat();
    work.candidates = work.candidates.concat(await judged(work.passage, fresh, model));
    Object.assign(work, raw ? { chosen: work.candidates } : select(work.candidates, work.passage.standard, settings));
  }
}

/** Splits, draws, checks, ranks and rejoins a batch of texts. No text's result depends on the others. */
export async function paraphraseBatch(
  model: OpenModel,
  sources: string[],
  settings: ParaphraseSettings,
): Promise<ParaphraseResult[]> {
  const inputs: Work[][] = [];
  for (const source of sources) {
    const works = [];
    for (const passage of passagesOf(source, settings.keep, model)) {
      works.push({ passage, declined: await declined(passage, model), candidates: [], chosen: [], rejected: [] });
    }
    inputs.push(works);
  }
  for (let round = 0; round < ROUNDS; round++) {
    const short = inputs.flat().filter((work) => !work.declined && work.chosen.length < settings.count);
    await drawRound(model, short, round, settings);
  }
  return sources.map((source, index) => assemble(source, inputs[index], settings));
}
