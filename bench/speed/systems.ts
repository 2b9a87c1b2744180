// Installs the peers into the cache, and gives each system its own copy of one model.
import { execFileSync } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { exportModel, train } from "../../src/apps/train.js";
import { cachePath } from "../../src/io/paths.js";
import { jsonFile, python, scratch, typescript } from "../measure.js";
import type { Done, Job } from "./job.js";

export const MODEL = "google/flan-t5-small";
const PACKAGES = ["torch==2.13.0", "transformers", "ctranslate2", "sentencepiece"];

export type System =
  `otherwords${"" | "-shards"}` | `ctranslate2${"" | "-workers" | "-one-thread"}` | "transformers";
export type Task = Omit<Job, "threads" | "model">;

const run = (command: string, ...parameters: string[]): unknown =>
  execFileSync(command, parameters, { stdio: ["ignore", process.stderr, "inherit"] });

function installedPython(): string {
  const folder = cachePath("bench", "peers");
  console.error(
    `Installing ${PACKAGES.join(", ")} into ${folder}. PYTHON names a Python that has them already.`,
  );
  run("python3", "-m", "venv", folder);
  run(join(folder, "bin", "pip"), "install", "--quiet", ...PACKAGES);
  return join(folder, "bin", "python");
}

function convertForCtranslate2(out: string): void {
  const partial = `${out}.partial`;
  const flags = [
    "--model",
    MODEL,
    "--quantization",
    "int8",
    "--copy_files",
    "tokenizer.json",
    "--force",
  ];
  run(
    process.env.PYTHON as string,
    "-m",
    "ctranslate2.converters.transformers",
    ...flags,
    "--output_dir",
    partial,
  );
  renameSync(partial, out);
}

/** A model folder comes from a training run, so this makes one of a single step, too small to move a weight. */
async function convertForUs(out: string): Promise<void> {
  const pair = jsonFile({ source: "It rained.", target: "Rain fell." });
  const [data, folder] = [`${pair}l`, scratch("run")];
  renameSync(pair, data);
  const set = {
    pretrained: { name: MODEL, decoderLayers: null },
    vocabulary: { size: 1_000_000, sentinels: 0 },
    model: { frozenLayers: 1, judgeLayers: 0, latentWidth: 0, discriminator: null },
    training: { steps: 1, learningRate: 1e-30 },
    refinement: null,
    language: "en",
    longestInput: 512,
  };
  await train({
    recipe: "scsved-t5",
    train: [data],
    valid: data,
    out: folder,
    set,
    notify: console.error,
  });
  await exportModel(folder, out, { int8: true });
}

export const FOLDERS = {
  ours: cachePath("bench", "otherwords"),
  ctranslate2: cachePath("bench", "ctranslate2"),
};

export async function prepareSystems(): Promise<void> {
  process.env.PYTHON ??= installedPython();
  if (!existsSync(FOLDERS.ctranslate2)) convertForCtranslate2(FOLDERS.ctranslate2);
  if (!existsSync(join(FOLDERS.ours, "manifest.json"))) await convertForUs(FOLDERS.ours);
}

export function ask(system: System, task: Task, ...more: string[]): Done {
  const threads = system.endsWith("-one-thread") ? 1 : availableParallelism();
  const job = (model: string): string => jsonFile({ ...task, model, threads });
  if (system === "otherwords") return typescript("bench/speed/ours.ts", job(FOLDERS.ours), ...more);
  if (system === "otherwords-shards") return typescript("bench/speed/shards.ts", job(FOLDERS.ours));
  return python(
    "bench/speed/peer.py",
    system,
    job(system === "transformers" ? MODEL : FOLDERS.ctranslate2),
  );
}
