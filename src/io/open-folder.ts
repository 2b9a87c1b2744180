import { loadRuntime } from "../backend/onnx/node-runtime.js";
import { InputError, type Notify } from "../errors.js";
import { readModel } from "./folder.js";
import { type OpenModel, openOnOnnx } from "./open.js";
import { generatorOf } from "./stored-model.js";

export interface EngineOptions {
  /** `onnx` runs in int8, and `torch` in float32. By default the CPU uses `onnx` and CUDA uses `torch`. */
  engine?: "onnx" | "torch";
  device?: "cpu" | "cuda";
  /** Receives notices, a line each. */
  notify?: Notify;
}

export function engineFor({ engine, device }: EngineOptions): "onnx" | "torch" {
  if (engine === "onnx" && device === "cuda")
    throw new InputError("--device cuda needs --engine torch.");
  return engine ?? (device === "cuda" ? "torch" : "onnx");
}

export async function openFolder(folder: string, options: EngineOptions): Promise<OpenModel> {
  const engine = engineFor(options);
  const stored = await readModel(folder);
  if (engine === "onnx") return openOnOnnx(stored, await loadRuntime(options.notify));
  const { openTorch } = await import("./libtorch/setup.js");
  const { TorchRunner, storedWeights } = await import("../backend/torch/runner.js");
  const runner = new TorchRunner(await openTorch(options), storedWeights(stored.weights));
  return {
    manifest: stored.manifest,
    generator: generatorOf(stored, runner),
    dispose: () => runner.dispose(),
  };
}
