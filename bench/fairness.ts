// How long one sentence takes on an idle server and beside a request of 100,000 characters, and
// how soon the worker rests once that request's client has left. It reads Linux's /proc.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "../src/apps/server/serve.js";
import { BUNDLED_MODEL } from "../src/io/folder.js";
import { LONGEST_TEXT } from "../src/paraphrase/options.js";
import { keep, median, workplaceSentences } from "./measure.js";

const SENTENCE = "Can you tell me how long the trip to the coast takes?";
const TRIALS = 9;
const POLL_MILLISECONDS = 100;

const place = { host: "127.0.0.1", port: 0, queue: 1024 };
const server = await serve({
  ...place,
  model: BUNDLED_MODEL,
  device: "cpu",
  notify: console.error,
});

function post(text: string, signal?: AbortSignal): Promise<Response> {
  const body = JSON.stringify({ texts: [text] });
  return fetch(`${server.url}/v1/paraphrase`, { method: "POST", body, signal });
}

async function latencies(pause: number): Promise<{ median: number; slowest: number }> {
  const times = [];
  for (let trial = 0; trial < TRIALS; trial++) {
    await sleep(pause);
    const start = performance.now();
    await (await post(SENTENCE)).json();
    times.push(performance.now() - start);
  }
  return { median: median(times), slowest: Math.max(...times) };
}

/** The worker's user time, in clock ticks. */
function workerTicks(): number {
  const worker = Number(execFileSync("pgrep", ["-P", String(process.pid), "-f", "worker.js"]));
  return Number(readFileSync(`/proc/${worker}/stat`, "utf8").split(") ")[1].split(" ")[11]);
}

const idle = await latencies(0);
const sentences = (await workplaceSentences()).join(" ");
const leave = new AbortController();
const long = post(sentences.repeat(2).slice(0, LONGEST_TEXT), leave.signal).catch(() => {});
const loaded = await latencies(1500);
leave.abort();
await long;
const left = performance.now();
for (let before = -Infinity; workerTicks() > before + 1; await sleep(POLL_MILLISECONDS))
  before = workerTicks();
const untilIdle = performance.now() - left;
await server.close();
await keep("bench/fairness", { trials: TRIALS, milliseconds: { idle, loaded, untilIdle } });
