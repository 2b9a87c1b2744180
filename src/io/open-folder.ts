import { type Runner, type Schedule, scheduled } from "../backend/runner.js";
import { InputError, type Notify } from "../errors.js";
import { readModel } from "./folder.js";
import { type OpenJudge, type OpenModel, onnxRunner, openJudge, openModel } from "./open.js";
import type { Pool } from "./pool.js";
import { loadRuntime } from "./runtime.js";
import type { StoredModel } from "./stored-model.js";
import { wholeModelFolder } from "./whole-model.js";

export interface EngineOptions {
  /** `onnx` runs in int8, `torch` in float32. Default: `onnx` on the CPU, `torch` on CUDA. */
  engine?: "onnx" | "torch";
  device?: "cpu" | "cuda";
  /** What a T5 checkpoint expects before a source. Default `paraphrase: `. */
  prefix?: string;
  /** Receives notices, a line each. */
  notify?: Notify;
  /** Takes the bulk work of the engine `onnx`. The caller disposes of it. */
  pool?: Pool;
}

export function engineFor({ engine, device }: EngineOptions): "onnx" | "torch" {
  if (engine === "onnx" && device === "cuda")
    throw new InputError("--device cuda needs --engine torch.");
  return engine ?? (device === "cuda" ? "torch" : "onnx");
}

function poolOf(options: EngineOptions): Pool | undefined {
  return engineFor(options) === "onnx" ? options.pool : undefined;
}

async function runnerFor(stored: StoredModel, options: EngineOptions): Promise<Runner> {
  if (engineFor(options) === "onnx") return onnxRunner(stored, await loadRuntime(options.notify));
  const { openTorch } = await import("./libtorch/setup.js");
  const { TorchRunner, storedWeights } = await import("../backend/torch/runner.js");
  return new TorchRunner(await openTorch(options), storedWeights(stored.weights));
}

export async function openFolder(
  folder: string,
  options: EngineOptions,
  schedule?: Schedule,
): Promise<OpenModel> {
  const whole = await wholeModelFolder(folder, options.notify, options.prefix);
  const stored = await readModel(whole);
  const opened = openModel(stored, scheduled(await runnerFor(stored, options), schedule));
  const pooled = poolOf(options)?.generator(whole, stored, opened.generator);
  return { ...opened, generator: pooled ?? opened.generator };
}

export async function openJudgeFolder(
  folder: string,
  options: EngineOptions,
  schedule?: Schedule,
): Promise<OpenJudge> {
  const stored = await readModel(folder);
  const opened = openJudge(stored, scheduled(await runnerFor(stored, options), schedule));
  return { ...opened, judge: poolOf(options)?.judge(folder, stored, opened.judge) ?? opened.judge };
}
