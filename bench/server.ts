// The server under many clients at once: errors, agreement with the command, and how soon health is answered.
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "../src/apps/server/serve.js";
import { linesOf } from "../src/io/files.js";
import { BUNDLED_MODEL } from "../src/io/folder.js";
import { keep, median, otherwords, requireArguments, rowsIn } from "./measure.js";

const CLIENTS = 32;
const SECONDS = 60;
const TEXTS = 100;

const [file] = requireArguments("INTENTS_FILE");
const texts = (await rowsIn<{ text: string }>(file)).slice(0, TEXTS).map(({ text }) => text);
const expected = linesOf(otherwords(["--json"], texts.join("\n")).stdout);
const place = { host: "127.0.0.1", port: 0 };
const server = await serve({
  ...place,
  model: BUNDLED_MODEL,
  device: "cpu",
  queue: 1024,
  notify: console.error,
});

const end = performance.now() + 1000 * SECONDS;
/** The milliseconds of each call, made one after another until the end. */
async function repeat(call: () => Promise<void>, pause: number): Promise<number[]> {
  const times = [];
  while (performance.now() < end) {
    const start = performance.now();
    await call();
    times.push(performance.now() - start);
    await sleep(pause);
  }
  return times;
}

const tally = { requests: 0, errors: 0, unlikeTheCommand: 0 };
async function ask(): Promise<void> {
  const row = tally.requests++ % TEXTS;
  const body = JSON.stringify({ texts: [texts[row]] });
  const response = await fetch(`${server.url}/v1/paraphrase`, { method: "POST", body });
  const { results } = await response.json();
  if (!response.ok) tally.errors++;
  else if (JSON.stringify(results[0]) !== expected[row]) tally.unlikeTheCommand++;
}

const [health, ...clients] = await Promise.all([
  repeat(async () => void (await (await fetch(`${server.url}/health`)).json()), 100),
  ...Array.from({ length: CLIENTS }, () => repeat(ask, 0)),
]);
await server.close();
await keep("bench/server", {
  clients: CLIENTS,
  seconds: SECONDS,
  ...tally,
  medianMilliseconds: median(clients.flat()),
  health: {
    checks: health.length,
    medianMilliseconds: median(health),
    slowestMilliseconds: Math.max(...health),
  },
});
