import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Notify } from "../errors.js";
import { readBytes } from "./files.js";
import { folderNamed, MODEL_FILES, readManifest, readModel, writeModel } from "./folder.js";
import { cachePath } from "./paths.js";
import { baseOf, MANIFEST_FILE, type StoredModel } from "./stored-model.js";

async function cacheFolderOf(adapter: string): Promise<string> {
  const hash = createHash("sha256");
  for (const file of MODEL_FILES) hash.update(await readBytes(join(adapter, file)));
  return cachePath("merged", hash.digest("hex").slice(0, 16));
}

/** Several processes may merge at once. Each writes a folder of its own, and the first one wins. */
async function writeOnce(folder: string, model: StoredModel): Promise<void> {
  const draft = `${folder}-${randomUUID()}`;
  try {
    await writeModel(draft, model);
    await rename(draft, folder);
  } catch (error) {
    if (!existsSync(join(folder, MANIFEST_FILE))) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/**
 * A folder with all the weights of `name`, which is a folder or `large`. An adapter is merged
 * with its base on first use, and the result is cached.
 */
export async function wholeModelFolder(name: string, notify: Notify = () => {}): Promise<string> {
  const folder = folderNamed(name);
  const base = baseOf((await readManifest(folder)).settings);
  if (base === undefined) return folder;
  const cached = await cacheFolderOf(folder);
  if (existsSync(cached)) return cached;
  notify(`Merging ${name} with ${base} into ${cached}. This is done once.`);
  const { mergedModel } = await import("./pretrained/adapted.js");
  const { OfflineError } = await import("./hub.js");
  const merged = await mergedModel(await readModel(folder), notify).catch((error) => {
    if (!(error instanceof OfflineError)) throw error;
    throw new OfflineError(
      `${name} needs ${base}, which is not in the cache and cannot be fetched (${error.cause}). ` +
        `Connect once, or run "otherwords export ${name} --merge --out DIR" on a connected ` +
        "machine and name a copy of DIR with --model.",
    );
  });
  await writeOnce(cached, merged);
  return cached;
}
