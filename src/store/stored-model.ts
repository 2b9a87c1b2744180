import { Generator, positionsFor } from "../decode/generator.js";
import { Network } from "../decode/network.js";
import { InputError, messageOf, parseStrictly } from "../errors.js";
import { architectureNamed } from "../models/architectures.js";
import type { Runner } from "../tensor/runner.js";
import type { Weights } from "../tensor/weights.js";
import { Tokenizer } from "../text/tokenizer.js";
import { type Manifest, parseManifest } from "./manifest.js";
import { decodeSafetensors } from "./safetensors.js";

export const MANIFEST_FILE = "manifest.json";
export const TOKENIZER_FILE = "tokenizer.json";
export const WEIGHTS_FILE = "weights.safetensors";

/** The contents of a model folder. */
export interface StoredModel {
  manifest: Manifest;
  tokenizer: Tokenizer;
  weights: Weights;
}

/** Reads a model through `read`, which may fetch from a disk or a server. */
export async function parseModel(place: string, read: (path: string) => Promise<Uint8Array>): Promise<StoredModel> {
  const load = async <Result>(name: string, parse: (bytes: Uint8Array, path: string) => Result): Promise<Result> => {
    const path = `${place.replace(/[\\/]$/, "")}/${name}`;
    const bytes = await read(path);
    try {
      return parse(bytes, path);
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(`${path} is damaged: ${messageOf(error)}.`);
    }
  };
  const json = (bytes: Uint8Array): never => JSON.parse(new TextDecoder().decode(bytes)) as never;
  return {
    manifest: await load(MANIFEST_FILE, (bytes, path) => parseManifest(json(bytes), path)),
    tokenizer: await load(TOKENIZER_FILE, (bytes) => new Tokenizer(json(bytes))),
    weights: await load(WEIGHTS_FILE, (bytes) => decodeSafetensors(bytes).weights),
  };
}

/** Builds the model on a runner that holds its weights. */
export function generatorOf({ manifest, tokenizer }: StoredModel, runner: Runner): Generator {
  const architecture = architectureNamed(manifest.architecture);
  const settings = parseStrictly(architecture.settings, manifest.settings, "The model's settings are damaged");
  const model = architecture.build(runner.tree, settings, {
    vocabulary: tokenizer.size,
    positions: positionsFor(manifest),
  });
  return new Generator(new Network(model, runner, tokenizer.size), tokenizer, manifest);
}
