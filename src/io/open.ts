import { OnnxRunner, type OnnxRuntime } from "../backend/onnx/runner.js";
import type { Runner } from "../backend/runner.js";
import { InputError } from "../errors.js";
import { ModelProposer } from "../generation/proposer.js";
import type { TextGenerator } from "../generation/text-generator.js";
import type { Manifest } from "../models/manifest.js";
import { type Backend, localBackend } from "../paraphrase/backend.js";
import { discriminatorJudge, type Judge } from "../scoring/judge.js";
import { int8Model } from "./int8.js";
import { generatorOf, judgeOf, type StoredModel } from "./stored-model.js";

/** A model on an engine, ready to generate. */
export interface OpenModel {
  manifest: Manifest;
  generator: TextGenerator;
  dispose(): Promise<void>;
}

export interface OpenJudge {
  manifest: Manifest;
  judge: Judge;
  dispose(): Promise<void>;
}

/** A float model is quantised as it opens, so it gives what its int8 export gives. */
export function onnxRunner(
  stored: StoredModel,
  runtime: OnnxRuntime,
  onRecorded?: (name: string, file: Uint8Array) => void,
): Runner {
  return new OnnxRunner(runtime, int8Model(stored).weights, onRecorded);
}

export function openModel(stored: StoredModel, runner: Runner): OpenModel {
  return {
    manifest: stored.manifest,
    generator: generatorOf(stored, runner),
    dispose: () => runner.dispose(),
  };
}

export function openJudge(stored: StoredModel, runner: Runner): OpenJudge {
  return {
    manifest: stored.manifest,
    judge: judgeOf(stored, runner),
    dispose: () => runner.dispose(),
  };
}

/** The bundled Judge serves every model of its language. */
export function usesBundledJudge({ language }: Manifest): boolean {
  return language === "en";
}

/** The pipeline on this thread. Without a Judge it uses the model's discriminator, if any. */
export function backendOf(model: OpenModel, opened?: OpenJudge, jobs?: number): Backend {
  const { manifest, generator } = model;
  const { language, meaningThreshold } = manifest;
  if (opened && opened.manifest.language !== language) {
    throw new InputError(
      `The Judge's language is ${opened.manifest.language}, and the model's is ${language}.`,
    );
  }
  const own =
    meaningThreshold === null ? undefined : discriminatorJudge(generator, meaningThreshold);
  const models = {
    manifest,
    proposer: new ModelProposer(generator, manifest),
    judge: opened?.judge ?? own,
    jobs,
  };
  return localBackend(models, async () => {
    await model.dispose();
    await opened?.dispose();
  });
}
