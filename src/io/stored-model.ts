import type { ParameterTree } from "../backend/parameters.js";
import type { Runner } from "../backend/runner.js";
import type { Weights } from "../backend/weights.js";
import { InputError, messageOf, parseStrictly } from "../errors.js";
import { Network } from "../generation/network.js";
import { positionsFor, TextGenerator } from "../generation/text-generator.js";
import { architectureNamed, CROSS_ENCODER } from "../models/architectures.js";
import type { CrossEncoder } from "../models/judge/cross-encoder.js";
import { type Manifest, parseManifest } from "../models/manifest.js";
import type { Model } from "../models/model.js";
import type { ControlledT5Settings } from "../models/t5/controlled.js";
import { CrossEncoderJudge, type Judge } from "../scoring/judge.js";
import { Tokenizer } from "../tokenizer/tokenizer.js";
import { type Checksum, decodeSafetensors } from "./safetensors.js";

export const MANIFEST_FILE = "manifest.json";
export const TOKENIZER_FILE = "tokenizer.json";
export const WEIGHTS_FILE = "weights.safetensors";

/** The contents of a model folder. */
export interface StoredModel {
  manifest: Manifest;
  tokenizer: Tokenizer;
  weights: Weights;
}

type Read = (path: string) => Promise<Uint8Array>;

async function parseFile<Result>(
  place: string,
  name: string,
  read: Read,
  parse: (bytes: Uint8Array, path: string) => Result,
): Promise<Result> {
  const path = `${place.replace(/[\\/]$/, "")}/${name}`;
  const bytes = await read(path);
  try {
    return parse(bytes, path);
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`${path} is damaged: ${messageOf(error)}.`);
  }
}

const json = (bytes: Uint8Array): never => JSON.parse(new TextDecoder().decode(bytes)) as never;

export function manifestIn(place: string, read: Read): Promise<Manifest> {
  return parseFile(place, MANIFEST_FILE, read, (bytes, path) => parseManifest(json(bytes), path));
}

/** Reads a model through `read`, which may fetch from a disk or a server. */
export async function parseModel(
  place: string,
  read: Read,
  checksum?: Checksum,
): Promise<StoredModel> {
  return {
    manifest: await manifestIn(place, read),
    tokenizer: await parseFile(place, TOKENIZER_FILE, read, (bytes) => new Tokenizer(json(bytes))),
    weights: await parseFile(
      place,
      WEIGHTS_FILE,
      read,
      (bytes) => decodeSafetensors(bytes, checksum).weights,
    ),
  };
}

/** The pretrained model that an adapter belongs to, or undefined for a whole model. */
export function baseOf(settings: Manifest["settings"]): string | undefined {
  return (settings as Partial<ControlledT5Settings>).adapter?.base;
}

export function buildModel({ manifest, tokenizer }: StoredModel, tree: ParameterTree): unknown {
  const architecture = architectureNamed(manifest.architecture);
  const settings = parseStrictly(
    architecture.settings,
    manifest.settings,
    "The model's settings are damaged",
  );
  return architecture.build(tree, settings, {
    vocabulary: tokenizer.size,
    positions: positionsFor(manifest),
  });
}

/** Builds the model on a runner that holds its weights. */
export function generatorOf(stored: StoredModel, runner: Runner): TextGenerator {
  const { manifest, tokenizer } = stored;
  if (manifest.architecture === CROSS_ENCODER)
    throw new InputError("This model is a Judge, and writes no text. Name it with --judge.");
  if (baseOf(manifest.settings) !== undefined)
    throw new InputError("This model is only an adapter. Make a whole one with export --merge.");
  return new TextGenerator(
    new Network(buildModel(stored, runner.tree) as Model, runner, tokenizer.size),
    tokenizer,
    manifest,
  );
}

export function judgeOf(stored: StoredModel, runner: Runner): Judge {
  const { manifest, tokenizer } = stored;
  if (manifest.architecture !== CROSS_ENCODER)
    throw new InputError(`This model is a ${manifest.architecture}, and not a Judge.`);
  return new CrossEncoderJudge(
    buildModel(stored, runner.tree) as CrossEncoder,
    runner,
    tokenizer,
    manifest,
  );
}
