import type { Generator } from "../decode/generator.js";
import { OnnxRunner, type OnnxRuntime } from "../engines/onnx/runner.js";
import { mapWeights, quantise } from "../tensor/weights.js";
import type { Manifest } from "./manifest.js";
import { generatorOf, type StoredModel } from "./stored-model.js";

/** A model on an engine, ready to generate. */
export interface OpenModel {
  manifest: Manifest;
  generator: Generator;
  dispose(): Promise<void>;
}

/** A float model is quantised as it opens, so it gives what its int8 export gives. */
export function openOnOnnx(
  stored: StoredModel,
  runtime: OnnxRuntime,
  onRecorded?: (name: string, file: Uint8Array) => void,
): OpenModel {
  const runner = new OnnxRunner(runtime, mapWeights(stored.weights, quantise), onRecorded);
  return { manifest: stored.manifest, generator: generatorOf(stored, runner), dispose: () => runner.dispose() };
}
