// Does a job on our engine, without the checks on meaning: ours.ts JOB [PROFILE_FOLDER]
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { OnnxRuntime } from "../../src/backend/onnx/runner.js";
import type { Generation } from "../../src/generation/text-generator.js";
import { readText } from "../../src/io/files.js";
import { readModel } from "../../src/io/folder.js";
import { onnxRunner, openModel } from "../../src/io/open.js";
import { loadRuntime } from "../../src/io/runtime.js";
import { peakMegabytesIn } from "../measure.js";
import type { Done, Job } from "./job.js";

const [jobFile, profiles] = process.argv.slice(2);
const job: Job = JSON.parse(await readText(jobFile));

function profiled({ kind, api }: OnnxRuntime): OnnxRuntime {
  let sessions = 0;
  const create = (file: Uint8Array, options: object) =>
    api.InferenceSession.create(file, {
      ...options,
      enableProfiling: true,
      profileFilePrefix: join(profiles, String(sessions++)),
    });
  return {
    kind,
    api: { ...api, InferenceSession: { create } as OnnxRuntime["api"]["InferenceSession"] },
  };
}

async function operatorShares(seconds: number): Promise<Record<string, number>> {
  const shares: Record<string, number> = {};
  for (const file of readdirSync(profiles)) {
    const events: { dur: number; args?: { op_name?: string } }[] = JSON.parse(
      await readText(join(profiles, file)),
    );
    for (const { dur, args } of events)
      if (args?.op_name) shares[args.op_name] = (shares[args.op_name] ?? 0) + dur / 1e6 / seconds;
  }
  return shares;
}

async function open() {
  const [stored, runtime] = [await readModel(job.model), await loadRuntime()];
  const manifest = { ...stored.manifest, longestOutput: job.longest };
  return openModel(
    { ...stored, manifest },
    onnxRunner(stored, profiles ? profiled(runtime) : runtime),
  );
}

const { generator, dispose } = await open();
const search = {
  seed: 0,
  decoder: job.samples > 0 ? "sample" : "greedy",
  beam: 1,
  cutoff: 0,
} as const;
const write = (texts: string[]): Promise<Generation[][][]> =>
  generator.draw(texts, job.samples || 1, search);

await write(job.texts.slice(0, 1));
if (process.send?.("ready")) await once(process, "message");
const start = performance.now();
const found = [];
for (const batch of job.oneAtATime ? job.texts.map((text) => [text]) : [job.texts])
  found.push(...(await write(batch)));
const seconds = (performance.now() - start) / 1000;
await dispose();
const done: Done = {
  seconds,
  tokens: found.flat(2).reduce((sum, { tokens }) => sum + tokens, 0),
  peakMegabytes: peakMegabytesIn(await readText("/proc/self/status")),
  outputs: found.map(([[first]]) => first.text),
  operators: profiles ? await operatorShares(seconds) : undefined,
};
console.log(JSON.stringify(done));
