import { join } from "node:path";
import { readBytes, writeSafely } from "./files.js";
import { packagePath } from "./paths.js";
import { encodeSafetensors } from "./safetensors.js";
import {
  MANIFEST_FILE,
  parseModel,
  type StoredModel,
  TOKENIZER_FILE,
  WEIGHTS_FILE,
} from "./stored-model.js";

export const BUNDLED_MODEL = packagePath("model");
export const BUNDLED_JUDGE = packagePath("judge");
export const MODEL_FILES = [MANIFEST_FILE, TOKENIZER_FILE, WEIGHTS_FILE];

export function readModel(folder: string): Promise<StoredModel> {
  return parseModel(folder, readBytes);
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
