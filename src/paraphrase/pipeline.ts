import type { Candidate } from "../decode/generator.js";
import { InputError } from "../errors.js";
import type { OpenModel } from "../store/open.js";
import { changeBetween } from "../text/change.js";
import { assemble, type Outcome } from "./assemble.js";
import { faultOf, type JudgedCandidate } from "./checks/index.js";
import { LONGEST_TEXT, type ParaphraseSettings } from "./options.js";
import { declined, type Passage, passagesOf } from "./passage.js";
import type { ParaphraseResult } from "./result.js";
import { select } from "./select.js";

/** Latents drawn in a round for each paraphrase asked for, since many give one text and many are rejected. */
const DRAWS_PER_RESULT = 6;
/** A passage that is still short of paraphrases gets another round, up to this many. */
const ROUNDS = 3;

interface Work extends Outcome {
  /** `output` is the text as the model wrote it, with its sentinels. */
  candidates: (JudgedCandidate & { output: string })[];
  /** By output. */
  meanings: Map<string, number>;
}

export function checkText(text: unknown): void {
  if (typeof text !== "string") throw new InputError(`The text to paraphrase must be a string, not ${typeof text}.`);
  if (text.length > LONGEST_TEXT) {
    throw new InputError(`The text has ${text.length} characters, and the limit is ${LONGEST_TEXT}.`);
  }
}

/** Gives the candidates their `meaning`. The judge is slow, so it sees a text once, and only if the rules pass it. */
async function judge(
  { generator, manifest }: OpenModel,
  works: Work[],
  { raw, explain }: ParaphraseSettings,
): Promise<void> {
  if (manifest.meaningThreshold === null) return;
  const waiting = works.flatMap(({ passage, candidates, meanings }) => {
    const unjudged = new Map(candidates.filter(({ output }) => !meanings.has(output)).map((one) => [one.output, one]));
    return [...unjudged.values()]
      .filter((candidate) => raw || explain || !faultOf(candidate, passage.standard))
      .map(({ output }) => ({ prompt: passage.prompt, output, meanings }));
  });
  const verdicts = await generator.judge(waiting.map(({ prompt, output }) => [prompt, output]));
  for (const [index, { output, meanings }] of waiting.entries()) meanings.set(output, verdicts[index]);
  for (const { candidates, meanings } of works) {
    for (const candidate of candidates) candidate.meaning = meanings.get(candidate.output) ?? null;
  }
}

function finished(candidate: Candidate, passage: Passage): Work["candidates"][number] {
  const text = passage.finish(candidate.text);
  return {
    ...candidate,
    output: candidate.text,
    text,
    meaning: null,
    change: changeBetween(passage.standard.source, text),
  };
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
    work.candidates = work.candidates.concat(fresh.map((candidate) => finished(candidate, work.passage)));
  }
  await judge(model, works, settings);
  for (const work of works) {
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
    const works: Work[] = [];
    for (const passage of passagesOf(source, settings.keep, model)) {
      works.push({
        passage,
        declined: await declined(passage, model),
        candidates: [],
        meanings: new Map(),
        chosen: [],
        rejected: [],
      });
    }
    inputs.push(works);
  }
  for (let round = 0; round < ROUNDS; round++) {
    const short = inputs.flat().filter((work) => !work.declined && work.chosen.length < settings.count);
    await drawRound(model, short, round, settings);
  }
  return sources.map((source, index) => assemble(source, inputs[index], settings));
}
