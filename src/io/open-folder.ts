import { loadRuntime } from "../backend/onnx/node-runtime.js";
import { type Runner, type Schedule, scheduled } from "../backend/runner.js";
import { InputError, type Notify } from "../errors.js";
import { readModel } from "./folder.js";
import { type OpenJudge, type OpenModel, onnxRunner, openJudge, openModel } from "./open.js";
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
}

export function engineFor({ engine, device }: EngineOptions): "onnx" | "torch" {
  if (engine === "onnx" && device === "cuda")
    throw new InputError("--device cuda needs --engine torch.");
  return engine ?? (device === "cuda" ? "torch" : "onnx");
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
  const stored = await readModel(await wholeModelFolder(folder, options.notify, options.prefix));
  return openModel(stored, scheduled(await runnerFor(stored, options), schedule));
}

export async function openJudgeFolder(
  folder: string,
  options: EngineOptions,
  schedule?: Schedule,
): Promise<OpenJudge> {
  const stored = await readModel(folder);
  return openJudge(stored, scheduled(await runnerFor(stored, options), schedule));
}
