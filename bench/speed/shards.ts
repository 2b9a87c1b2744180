// Does a job as `--shard` would, in a process with one thread for each core: shards.ts JOB
import { fork } from "node:child_process";
import { once } from "node:events";
import { json } from "node:stream/consumers";
import { readText } from "../../src/io/files.js";
import { packagePath } from "../../src/io/paths.js";
import { jsonFile } from "../measure.js";
import type { Done, Job } from "./job.js";

const job: Job = JSON.parse(await readText(process.argv[2]));
const size = Math.ceil(job.texts.length / job.threads);
const children = Array.from({ length: job.threads }, (_, shard) =>
  fork(
    packagePath("bench/speed/ours.ts"),
    [jsonFile({ ...job, texts: job.texts.slice(shard * size).slice(0, size) })],
    {
      env: { ...process.env, OMP_NUM_THREADS: "1" },
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    },
  ),
);
// They start together, once all have loaded.
await Promise.all(children.map((child) => once(child, "message")));
for (const child of children) child.send("start");
const shards = (await Promise.all(children.map(({ stdout }) => stdout && json(stdout)))) as Done[];
const done: Done = {
  seconds: Math.max(...shards.map(({ seconds }) => seconds)),
  tokens: shards.reduce((sum, { tokens }) => sum + tokens, 0),
  peakMegabytes: shards.reduce((sum, { peakMegabytes }) => sum + peakMegabytes, 0),
  outputs: shards.flatMap(({ outputs }) => outputs),
};
console.log(JSON.stringify(done));
