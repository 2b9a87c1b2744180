// Generation and training beside the Python tools, on the same weights and cores: npm run bench
import { dirname } from "node:path";
import { mean } from "../src/metrics/scores.js";
import { Random } from "../src/tensor/random.js";
import { keep, median, otherwords, ownGroups, scratch, typescript } from "./measure.js";
import type { Done } from "./speed/job.js";
import { race } from "./speed/race.js";
import { ask, FOLDERS, MODEL, prepareSystems, type System, type Task } from "./speed/systems.js";

const ROUNDS = 5;
const SENTENCES = 1000;
const FEWER = 100;

await prepareSystems();
const sentences = new Random("speed").shuffled((await ownGroups()).map(({ sentences }) => sentences[0]));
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
function scaling(): Record<string, number> {
  const perToken = ({ seconds, tokens }: Done): number => seconds / tokens;
  const usual = perToken(ask("otherwords", { ...bulkTask, texts: texts.slice(0, FEWER) }));
  const joined = Array.from({ length: FEWER / 10 }, (_, row) => texts.slice(10 * row, 10 * row + 10).join(" "));
  return {
    tenTimesTheRows: perToken(ask("otherwords", bulkTask)) / usual,
    tenTimesTheLength: perToken(ask("otherwords", { ...bulkTask, texts: joined, longest: 320 })) / usual,
  };
}

function bundledResultsPerSecond(): number {
  const { stdout, seconds } = otherwords([], sentences.slice(0, 2 * FEWER).join("\n"));
  return stdout.split("\n").filter(Boolean).length / seconds;
}

const ways = Object.fromEntries(
  (["otherwords", "otherwords-shards", "ctranslate2", "ctranslate2-workers"] as const).map((way) => [
    way,
    ask(way, bulkTask).seconds,
  ]),
);
const faster = (first: System, second: System): System => (ways[second] < ways[first] ? second : first);
const bulk = race(
  faster("otherwords", "otherwords-shards"),
  faster("ctranslate2", "ctranslate2-workers"),
  parts.map(() => bulkTask),
);
const latency = race(
  "otherwords",
  "ctranslate2",
  parts.map((part) => ({ ...part, oneAtATime: true })),
);
const float32 = race("otherwords", "transformers", parts);
const training = typescript<{ speedOverDefaults: number; speedOverTuned: number }>("bench/train-step.ts");
const { operators = {} } = ask("otherwords", parts[0], dirname(scratch("profile")));
await keep("speed", {
  scores: {
    bulkVsCtranslate2: bulk.lead.median,
    latencyVsCtranslate2: latency.lead.median,
    bulkVsTransformers: float32.lead.median,
    trainVsPytorch: training.speedOverDefaults,
    trainVsTunedPytorch: training.speedOverTuned,
  },
  model: MODEL,
  bulkSecondsOfEachWay: ways,
  races: { bulk, latency, float32 },
  agreementWithFloat32: agreement(),
  coldSeconds: coldSeconds(),
  matrixProductShare: Object.entries(operators).reduce(
    (sum, [name, share]) => sum + share * Number(/MatMul|Gemm/.test(name)),
    0,
  ),
  costPerToken: scaling(),
  bundledResultsPerSecond: bundledResultsPerSecond(),
});
