// Generation and training beside the Python tools, on the same weights and cores: npm run bench
import { dirname } from "node:path";
import { mean } from "../src/metrics/scores.js";
import { Random } from "../src/tensor/random.js";
import { keep, median, otherwords, ownGroups, scratch, typescript } from "./measure.js";
import type { Done } from "./speed/job.js";
import { ask, FOLDERS, MODEL, prepareSystems, type System, type Task } from "./speed/systems.js";

const ROUNDS = 5;
const SENTENCES = 1000;
/** For all but the bulk runs. */
const FEWER = 100;
const LARGEST_TOKEN_GAP = 0.05;

await prepareSystems();
const sentences = new Random("speed").shuffled((await ownGroups()).map(({ sentences }) => sentences[0]));
const texts = sentences.slice(0, SENTENCES).map((sentence) => `Paraphrase: ${sentence}`);
const bulkTask: Task = { texts, samples: 5, longest: 32, oneAtATime: false };
const fewerTask: Task = { ...bulkTask, texts: texts.slice(0, FEWER) };

function spread(values: number[]): Record<"median" | "least" | "most", number> {
  return { median: median(values), least: Math.min(...values), most: Math.max(...values) };
}

/** The systems take turns, so that a machine's drift falls on all alike. The first is ours. */
function race(systems: System[], task: Task) {
  const rounds = Array.from({ length: ROUNDS }, (_, round) =>
    systems.map((system) => {
      const done = ask(system, task);
      console.error(`Round ${round + 1}, ${system}: ${done.tokens} tokens in ${done.seconds.toFixed(1)} s`);
      return done;
    }),
  );
  const all = systems.map((system, index) => {
    const own = (figure: (done: Done) => number): number[] => rounds.map((round) => figure(round[index]));
    return {
      system,
      version: rounds[0][index].version,
      seconds: spread(own(({ seconds }) => seconds)),
      tokens: median(own(({ tokens }) => tokens)),
      peakMegabytes: Math.round(median(own(({ peakMegabytes }) => peakMegabytes))),
    };
  });
  const unequal = all.find(({ tokens }) => Math.abs(tokens / all[0].tokens - 1) > LARGEST_TOKEN_GAP);
  if (unequal) throw new Error(`${unequal.system} decoded ${unequal.tokens} tokens, and we ${all[0].tokens}.`);
  return all;
}

/** The shares of greedy outputs that equal those of float32. */
function agreement(): Record<string, number> {
  const outputsOf = (system: System): string[] =>
    ask(system, { ...bulkTask, samples: 0 }).outputs.map((text) => text.replace(/\s/g, ""));
  const exact = outputsOf("transformers");
  const shareOf = (system: System): number => mean(outputsOf(system).map((text, row) => Number(text === exact[row])));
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
function scaling(bulk: { seconds: { median: number }; tokens: number }): Record<string, number> {
  const perToken = ({ seconds, tokens }: Done): number => seconds / tokens;
  const usual = perToken(ask("otherwords", fewerTask));
  const joined = Array.from({ length: FEWER / 10 }, (_, row) => texts.slice(10 * row, 10 * row + 10).join(" "));
  return {
    tenTimesTheRows: bulk.seconds.median / bulk.tokens / usual,
    tenTimesTheLength: perToken(ask("otherwords", { ...bulkTask, texts: joined, longest: 320 })) / usual,
  };
}

function bundledResultsPerSecond(): number {
  const { stdout, seconds } = otherwords([], sentences.slice(0, 2 * FEWER).join("\n"));
  return stdout.split("\n").filter(Boolean).length / seconds;
}

const [threaded, parallel] = (["ctranslate2", "ctranslate2-workers"] as const).map(
  (way) => ask(way, fewerTask).seconds,
);
const bulk = race(
  ["otherwords", parallel < threaded ? "ctranslate2-workers" : "ctranslate2", "transformers"],
  bulkTask,
);
const latency = race(["otherwords", "ctranslate2"], { ...fewerTask, oneAtATime: true });
const training = typescript<{ speedOverDefaults: number; speedOverTuned: number }>("bench/train-step.ts");
const { operators = {} } = ask("otherwords", fewerTask, dirname(scratch("profile")));
const lead = (all: typeof bulk, peer: number): number => all[peer].seconds.median / all[0].seconds.median;
await keep("speed", {
  scores: {
    bulkVsCtranslate2: lead(bulk, 1),
    latencyVsCtranslate2: lead(latency, 1),
    bulkVsTransformers: lead(bulk, 2),
    trainVsPytorch: training.speedOverDefaults,
    trainVsTunedPytorch: training.speedOverTuned,
  },
  model: MODEL,
  bulk,
  latency,
  agreementWithFloat32: agreement(),
  coldSeconds: coldSeconds(),
  matrixProductShare: Object.entries(operators).reduce(
    (sum, [name, share]) => sum + share * Number(/MatMul|Gemm/.test(name)),
    0,
  ),
  costPerToken: scaling(bulk[0]),
  bundledResultsPerSecond: bundledResultsPerSecond(),
});
