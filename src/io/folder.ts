import { existsSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Manifest } from "../models/manifest.js";
import { readBytes } from "./files.js";
import { packagePath } from "./paths.js";
import { encodeSafetensors } from "./safetensors.js";
import {
  MANIFEST_FILE,
  manifestIn,
  parseModel,
  type StoredModel,
  TOKENIZER_FILE,
  WEIGHTS_FILE,
} from "./stored-model.js";
import { writeSafely } from "./write.js";

export const BUNDLED_MODEL = packagePath("model");
export const BUNDLED_JUDGE = packagePath("judge");
const LARGE_ADAPTER = packagePath("large");
export const MODEL_FILES = [MANIFEST_FILE, TOKENIZER_FILE, WEIGHTS_FILE];

/** `large` names the adapter that ships here, unless the working folder has a model of that name. */
export function folderNamed(name: string): string {
  const shipped = name === "large" && !existsSync(join(name, MANIFEST_FILE));
  return shipped ? LARGE_ADAPTER : name;
}

export function readManifest(folder: string): Promise<Manifest> {
  return manifestIn(folder, readBytes);
}

export function readModel(folder: string): Promise<StoredModel> {
  return parseModel(folder, readBytes, crc32);
}

/** The manifest is written last, so a folder that has one is complete. */
export async function writeModel(
  folder: string,
  { manifest, tokenizer, weights }: StoredModel,
): Promise<void> {
  await writeSafely(join(folder, TOKENIZER_FILE), JSON.stringify(tokenizer.definition));
  await writeSafely(join(folder, WEIGHTS_FILE), encodeSafetensors({ weights, metadata: {} }));
  await writeSafely(join(folder, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`);
}
