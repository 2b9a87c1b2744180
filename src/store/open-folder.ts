import { loadRuntime } from "../engines/onnx/node-runtime.js";
import { InputError } from "../errors.js";
import { readModel } from "./folder.js";
import { type OpenModel, openOnOnnx } from "./open.js";
import { generatorOf } from "./stored-model.js";

export interface EngineOptions {
  /** `onnx` runs in int8, and `torch` in float32. By default the CPU uses `onnx` and CUDA uses `torch`. */
  engine?: "onnx" | "torch";
  device?: "cpu" | "cuda";
  /** Receives notices, a line each. */
  notify?: (message: string) => void;
}

export function engineFor({ engine, device }: EngineOptions): "onnx" | "torch" {
  if (engine === "onnx" && device === "cuda") throw new InputError("--device cuda needs --engine torch.");
  return engine ?? (device === "cuda" ? "torch" : "onnx");
}

export async function openFolder(folder: string, options: EngineOptions): Promise<OpenModel> {
  const engine = engineFor(options);
  const stored = await readModel(folder);
  if (engine === "onnx") return openOnOnnx(stored, await loadRuntime(options.notify));
  const { TorchEngine } = await import("../engines/torch/engine.js");
  const { TorchRunner, storedWeights } = await import("../engines/torch/runner.js");
  const runner = new TorchRunner(await TorchEngine.open(options), storedWeights(stored.weights));
  return { manifest: stored.manifest, generator: generatorOf(stored, runner), dispose: () => runner.dispose() };
}
