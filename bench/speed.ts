// Generation and training beside the Python tools, on the same weights and cores: npm run bench
// Name some of the measures to repeat those, and keep the other figures.

import { dirname } from "node:path";
import { Random } from "../src/backend/random.js";
import { readText } from "../src/io/files.js";
import { packagePath } from "../src/io/paths.js";
import { mean } from "../src/numbers.js";
import { keep, median, otherwords, ownGroups, scratch, typescript } from "./measure.js";
import type { Done } from "./speed/job.js";
import { type Race, race } from "./speed/race.js";
import { ask, FOLDERS, MODEL, prepareSystems, type System, type Task } from "./speed/systems.js";

const ROUNDS = 5;
const SENTENCES = 1000;
const FEWER = 100;
const TRIED = 20;

const sentences = new Random("speed").shuffled(
  (await ownGroups()).map(({ sentences }) => sentences[0]),
);
const texts = sentences.slice(0, SENTENCES).map((sentence) => `Paraphrase: ${sentence}`);
const bulkTask: Task = { texts, samples: 5, longest: 32, oneAtATime: false };
/** In the slower races each round takes its share of the sentences. */
const parts = Array.from({ length: ROUNDS }, (_, round) => ({
  ...bulkTask,
  texts: texts.filter((_, row) => row % ROUNDS === round),
}));

/** The shares of greedy outputs that equal those of float32. */
function agreement(): Record<string, number> {
  const outputsOf = (system: System): string[] =>
    ask(system, { ...bulkTask, samples: 0 }).outputs.map((text) => text.replace(/\s/g, ""));
  const exact = outputsOf("transformers");
  const shareOf = (system: System): number =>
    mean(outputsOf(system).map((text, row) => Number(text === exact[row])));
  return { otherwords: shareOf("otherwords"), ctranslate2: shareOf("ctranslate2") };
}

function coldSeconds(): Record<string, number> {
  const timed = (work: () => unknown): number =>
    median(
      Array.from({ length: 3 }, () => {
        const start = performance.now();
        work();
        return (performance.now() - start) / 1000;
      }),
    );
  const task = { ...bulkTask, texts: texts.slice(0, 1) };
  return {
    otherwords: timed(() => otherwords(["--model", FOLDERS.ours, "--raw", "-n", "5", texts[0]])),
    ctranslate2: timed(() => ask("ctranslate2", task)),
    transformers: timed(() => ask("transformers", task)),
  };
}

/** Our time a token, as a multiple of that for a hundred ordinary sentences. */
function scaling(): Record<string, number> {
  const perToken = ({ seconds, tokens }: Done): number => seconds / tokens;
  const usual = perToken(ask("otherwords", { ...bulkTask, texts: texts.slice(0, FEWER) }));
  const joined = Array.from({ length: FEWER / 10 }, (_, row) =>
    texts.slice(10 * row, 10 * row + 10).join(" "),
  );
  return {
    tenTimesTheRows: perToken(ask("otherwords", bulkTask)) / usual,
    tenTimesTheLength:
      perToken(ask("otherwords", { ...bulkTask, texts: joined, longest: 320 })) / usual,
  };
}

function bundledResultsPerSecond(): number {
  const { stdout, seconds } = otherwords([], sentences.slice(0, 2 * FEWER).join("\n"));
  return stdout.split("\n").filter(Boolean).length / seconds;
}

/** The fastest of a system's ways to do a task, and the seconds of each. */
function trial(ways: System[], task: Task): { best: System; seconds: Record<string, number> } {
  const seconds = Object.fromEntries(ways.map((way) => [way, ask(way, task).seconds]));
  return { best: ways.toSorted((a, b) => seconds[a] - seconds[b])[0], seconds };
}

interface Figures {
  scores?: Record<string, number>;
  races?: Record<string, Race>;
  [other: string]: unknown;
}

const MEASURES: Record<string, () => Figures> = {
  bulk() {
    const ours = trial(["otherwords", "otherwords-shards"], bulkTask);
    const peer = trial(["ctranslate2", "ctranslate2-workers"], bulkTask);
    const bulk = race(ours.best, peer.best, Array(ROUNDS).fill(bulkTask));
    const bulkSecondsOfEachWay = { ...ours.seconds, ...peer.seconds };
    return {
      scores: { bulkVsCtranslate2: bulk.lead.median },
      races: { bulk },
      bulkSecondsOfEachWay,
    };
  },
  latency() {
    const tasks = parts.map((part) => ({ ...part, oneAtATime: true }));
    const peer = trial(["ctranslate2", "ctranslate2-one-thread"], {
      ...tasks[0],
      texts: texts.slice(0, TRIED),
    });
    const latency = race("otherwords", peer.best, tasks);
    const scores = { latencyVsCtranslate2: latency.lead.median };
    return { scores, races: { latency }, latencySecondsOfEachWay: peer.seconds };
  },
  float32() {
    const float32 = race("otherwords", "transformers", parts);
    return { scores: { bulkVsTransformers: float32.lead.median }, races: { float32 } };
  },
  training() {
    const step = typescript<{ speedOverDefaults: number; speedOverTuned: number }>(
      "bench/train-step.ts",
    );
    return {
      scores: { trainVsPytorch: step.speedOverDefaults, trainVsTunedPytorch: step.speedOverTuned },
    };
  },
  costs() {
    const { operators = {} } = ask("otherwords", parts[0], dirname(scratch("profile")));
    return {
      agreementWithFloat32: agreement(),
      coldSeconds: coldSeconds(),
      matrixProductShare: Object.entries(operators).reduce(
        (sum, [name, share]) => sum + share * Number(/MatMul|Gemm/.test(name)),
        0,
      ),
      costPerToken: scaling(),
      bundledResultsPerSecond: bundledResultsPerSecond(),
    };
  },
};

const named = process.argv.slice(2);
if (!named.every((name) => name in MEASURES)) {
  console.error(`Usage: npm run bench -- [${Object.keys(MEASURES).join("] [")}]`);
  process.exit(2);
}
await prepareSystems();
let figures: Figures =
  named.length > 0 ? JSON.parse(await readText(packagePath("results/speed.json"))) : {};
for (const name of named.length > 0 ? named : Object.keys(MEASURES)) {
  const { scores, races, ...rest } = MEASURES[name]();
  figures = {
    ...figures,
    scores: { ...figures.scores, ...scores },
    races: { ...figures.races, ...races },
    ...rest,
  };
  // A later measure that fails should not lose this one.
  await keep("speed", { ...figures, model: MODEL });
}
