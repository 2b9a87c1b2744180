import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../errors.js";
import { readBytes, writeSafely } from "../../io/files.js";
import { MODEL_FILES, readModel } from "../../io/folder.js";
import { packagePath } from "../../io/paths.js";

/** Where each file of the playground lies, by its path in a site. */
export function playgroundFiles(model: string): Map<string, string> {
  const built = packagePath("dist/web");
  return new Map([
    ...readdirSync(built).map((file): [string, string] => [file, join(built, file)]),
    ...MODEL_FILES.map((file): [string, string] => [`model/${file}`, join(model, file)]),
  ]);
}

/** Writes the playground as a folder for any static host. */
export async function writePlayground(
  model: string,
  out: string,
  overwrite: boolean,
): Promise<void> {
  await readModel(model);
  const files = playgroundFiles(model);
  const taken = [...files.keys()].map((path) => join(out, path)).find(existsSync);
  if (taken && !overwrite)
    throw new InputError(`${taken} exists. Use --overwrite to replace it, or another --out.`);
  for (const [path, source] of files) await writeSafely(join(out, path), await readBytes(source));
}
