import { OnnxRunner, type OnnxRuntime } from "../backend/onnx/runner.js";
import { mapWeights, quantise } from "../backend/weights.js";
import { ModelProposer } from "../generation/proposer.js";
import type { TextGenerator } from "../generation/text-generator.js";
import type { Manifest } from "../models/manifest.js";
import type { Backend } from "../paraphrase/paraphraser.js";
import { paraphraseBatch } from "../paraphrase/pipeline.js";
import { discriminatorJudge } from "../scoring/judge.js";
import { generatorOf, type StoredModel } from "./stored-model.js";

/** A model on an engine, ready to generate. */
export interface OpenModel {
  manifest: Manifest;
  generator: TextGenerator;
  dispose(): Promise<void>;
}

/** A float model is quantised as it opens, so it gives what its int8 export gives. */
export function openOnOnnx(
  stored: StoredModel,
  runtime: OnnxRuntime,
  onRecorded?: (name: string, file: Uint8Array) => void,
): OpenModel {
  const runner = new OnnxRunner(runtime, mapWeights(stored.weights, quantise), onRecorded);
  return {
    manifest: stored.manifest,
    generator: generatorOf(stored, runner),
    dispose: () => runner.dispose(),
  };
}

/** The pipeline on this thread. */
export function backendOf({ manifest, generator, dispose }: OpenModel): Backend {
  const { meaningThreshold } = manifest;
  const judge =
    meaningThreshold === null ? undefined : discriminatorJudge(generator, meaningThreshold);
  const models = { manifest, proposer: new ModelProposer(generator, manifest), judge };
  return {
    manifest,
    dispose,
    run: (requests, signal) => paraphraseBatch(models, requests, signal),
  };
}
