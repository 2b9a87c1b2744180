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
import { distinctOf, select } from "./select.js";

interface Work extends Outcome {
  settings: Request["settings"];
  /** `output` is the text as the model wrote it, with its sentinels. */
  candidates: (JudgedCandidate & { output: string })[];
}

/** Gives `score` to the wanted candidates that lack it. It is slow, so a text is scored once for all its draws. */
async function fillIn(
  works: Work[],
  score: "meaning" | "wayBack",
  wantedIn: (work: Work) => JudgedCandidate[],
  scorer: (pairs: [prompt: string, output: string][]) => Promise<number[]>,
): Promise<void> {
  const waiting = works.flatMap((work) =>
    [...new Set(wantedIn(work).map(({ text }) => text))].flatMap((text) => {
      const draws = work.candidates.filter((candidate) => candidate.text === text);
      const known = draws.find((draw) => draw[score] !== null);
      for (const draw of draws) draw[score] = known?.[score] ?? null;
      return known ? [] : { prompt: work.passage.prompt, draws };
    }),
  );
  const scores = await scorer(waiting.map(({ prompt, draws }) => [prompt, draws[0].output]));
  for (const [index, { draws }] of waiting.entries()) for (const draw of draws) draw[score] = scores[index];
}

/** Ranks what passes the rules. The judge sees only the best, and then those that move up as it rejects some. */
async function choose({ generator, manifest }: OpenModel, works: Work[]): Promise<void> {
  const sound = ({ candidates, passage, settings }: Work): JudgedCandidate[] =>
    settings.raw ? [] : distinctOf(candidates).filter((candidate) => !faultOf(candidate, passage.standard));
  await fillIn(works, "wayBack", sound, (pairs) =>
    generator.likelihood(pairs.map(([prompt, output]) => [output, prompt])),
  );
  const shown = ({ settings, candidates, chosen }: Work): JudgedCandidate[] => (settings.explain ? candidates : chosen);
  for (let unsettled = works; unsettled.length > 0; ) {
    for (const work of unsettled) {
      const { candidates, passage, settings } = work;
      Object.assign(work, settings.raw ? { chosen: candidates } : select(candidates, passage.standard, settings));
    }
    if (manifest.meaningThreshold === null) return;
    unsettled = unsettled.filter((work) => shown(work).some(({ meaning }) => meaning === null));
    await fillIn(unsettled, "meaning", shown, (pairs) => generator.judge(pairs));
  }
}

function finished(candidate: Candidate, passage: Passage): Work["candidates"][number] {
  const text = passage.finish(candidate.text);
  return {
    ...candidate,
    output: candidate.text,
    text,
    meaning: null,
    wayBack: null,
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
    await choose(model, short);
  }
  return requests.map(({ text, settings }, index) => assemble(text, inputs[index], settings));
}

/** The pipeline on this thread. */
export function backendOf(model: OpenModel): Backend {
  const { manifest, dispose } = model;
  return { manifest, dispose, run: (requests, signal) => paraphraseBatch(model, requests, signal) };
}
