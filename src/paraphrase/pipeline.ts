import type { Candidate } from "../decode/generator.js";
import type { OpenModel } from "../store/open.js";
import { changeBetween } from "../text/change.js";
import { assemble, type Outcome } from "./assemble.js";
import { faultOf, type JudgedCandidate } from "./checks/index.js";
import type { Request } from "./options.js";
import type { Backend } from "./paraphraser.js";
import { declined, type Passage, passagesOf } from "./passage.js";
import { drawsFor, ROUNDS, searchFor } from "./plan.js";
import type { ParaphraseResult } from "./result.js";
import { select } from "./select.js";

interface Work extends Outcome {
  settings: Request["settings"];
  /** `output` is the text as the model wrote it, with its sentinels. */
  candidates: (JudgedCandidate & { output: string })[];
  /** By output. */
  meanings: Map<string, number>;
}

/** Gives the candidates their `meaning`. The judge is slow, so it sees a text once, and only if the rules pass it. */
async function judge({ generator, manifest }: OpenModel, works: Work[]): Promise<void> {
  if (manifest.meaningThreshold === null) return;
  const waiting = works.flatMap(({ passage, candidates, meanings, settings }) => {
    const unjudged = new Map(candidates.filter(({ output }) => !meanings.has(output)).map((one) => [one.output, one]));
    return [...unjudged.values()]
      .filter((candidate) => settings.raw || settings.explain || !faultOf(candidate, passage.standard))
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

/** Works that ask for the same search are decoded together, whatever their other settings. */
async function draw({ generator }: OpenModel, works: Work[], round: number, signal?: AbortSignal): Promise<void> {
  const keyOf = ({ settings }: Work): string => JSON.stringify(searchFor(generator, settings, round));
  for (const key of new Set(works.map(keyOf))) {
    const alike = works.filter((work) => keyOf(work) === key);
    const search = searchFor(generator, alike[0].settings, round);
    const draws = alike.flatMap((work) =>
      drawsFor(generator, work.passage.prompt, work.settings, round).map((one) => ({ ...one, work })),
    );
    for (const [index, found] of (await generator.generate(draws, { ...search, signal })).entries()) {
      const { candidates, passage, settings } = draws[index].work;
      candidates.push(...(settings.raw ? found.slice(0, 1) : found).map((one) => finished(one, passage)));
    }
  }
}

async function worksOf(request: Request, model: OpenModel): Promise<Work[]> {
  const works: Work[] = [];
  for (const passage of passagesOf(request, model)) {
    works.push({
      passage,
      settings: request.settings,
      declined: await declined(passage, model),
      candidates: [],
      meanings: new Map(),
      chosen: [],
      rejected: [],
    });
  }
  return works;
}

/** Splits, draws, checks, ranks and rejoins a batch of texts. No text's result depends on the others. */
async function paraphraseBatch(
  model: OpenModel,
  requests: Request[],
  signal?: AbortSignal,
): Promise<ParaphraseResult[]> {
  const inputs: Work[][] = [];
  for (const request of requests) inputs.push(await worksOf(request, model));
  for (let round = 0; round < ROUNDS; round++) {
    const short = inputs
      .flat()
      .filter(({ declined, chosen, settings }) => !declined && chosen.length < settings.count)
      .filter(({ settings }) => round === 0 || !settings.raw);
    await draw(model, short, round, signal);
    await judge(model, short);
    for (const work of short) {
      const { candidates, passage, settings } = work;
      Object.assign(work, settings.raw ? { chosen: candidates } : select(candidates, passage.standard, settings));
    }
  }
  return requests.map(({ text, settings }, index) => assemble(text, inputs[index], settings));
}

/** The pipeline on this thread. */
export function backendOf(model: OpenModel): Backend {
  const { manifest, dispose } = model;
  return { manifest, dispose, run: (requests, signal) => paraphraseBatch(model, requests, signal) };
}
