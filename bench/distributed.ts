// Training in two processes on a core each, beside one process on one core, in alternating rounds.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { jsonLines } from "../src/io/files.js";
import { packagePath } from "../src/io/paths.js";
import { writeSafely } from "../src/io/write.js";
import type { LogEntry } from "../src/train/log.js";
import { keep, median, ownGroups, rowsIn, scratch } from "./measure.js";

const ROUNDS = 5;
const STEPS = 50;
/** The steps before the first entry of the log warm up. */
const LOG_EVERY = 10;
const BATCH_SIZE = 128;

const data = scratch("groups.jsonl");
await writeSafely(data, jsonLines((await ownGroups()).map(({ sentences }) => ({ sentences }))));

async function secondsIn(processes: number): Promise<number> {
  const out = scratch("run");
  const training = `training={steps: ${STEPS}, logEvery: ${LOG_EVERY}, batchSize: ${BATCH_SIZE}, validationRows: 5}`;
  const call = [
    "train",
    "tcvae",
    "--train",
    data,
    "--valid",
    data,
    "--out",
    out,
    "--set",
    training,
  ];
  const launch = [
    "--allow-run-as-root",
    "--bind-to",
    "core",
    "-n",
    String(processes),
    process.execPath,
  ];
  execFileSync("mpirun", [...launch, packagePath("dist/apps/cli/main.js"), ...call]);
  const times = (await rowsIn<LogEntry>(join(out, "log.jsonl"))).flatMap((entry) =>
    entry.kind === "step" ? entry.seconds : [],
  );
  return times[times.length - 1] - times[0];
}

const seconds = { one: [] as number[], two: [] as number[] };
for (let round = 0; round < ROUNDS; round++) {
  seconds.one.push(await secondsIn(1));
  seconds.two.push(await secondsIn(2));
}
await keep("bench/distributed", {
  steps: STEPS - LOG_EVERY,
  batchSize: BATCH_SIZE,
  seconds,
  speedUp: median(seconds.one.map((alone, round) => alone / seconds.two[round])),
});
