import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { InputError, type Notify } from "../errors.js";
import { readBytes } from "./files.js";
import { folderNamed, MODEL_FILES, readManifest, readModel, writeModel } from "./folder.js";
import { cachePath, HUB_NAME } from "./paths.js";
import { baseOf, MANIFEST_FILE, type StoredModel } from "./stored-model.js";
import { VERSION } from "./version.js";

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

/** A name such as `runs/typo`, whose first part is a folder here, is never sent to the hub. */
function isCheckpoint(name: string): boolean {
  if (!existsSync(name)) return HUB_NAME.test(name) && !existsSync(dirname(name));
  return !existsSync(join(name, MANIFEST_FILE)) && existsSync(join(name, "config.json"));
}

async function convertedFolder(name: string, notify: Notify, prefix?: string): Promise<string> {
  const { modelFile } = await import("./hub.js");
  const source = dirname(await modelFile(name, ["config.json"], notify));
  // A commit of the hub never changes, but a folder's files may.
  const times = existsSync(name)
    ? readdirSync(name).map((file) => statSync(join(name, file)).mtimeMs)
    : [];
  const key = createHash("sha256").update(
    JSON.stringify([VERSION, resolve(source), times, prefix]),
  );
  const cached = cachePath("converted", key.digest("hex").slice(0, 16));
  if (existsSync(cached)) return cached;
  const { PretrainedCheckpoint } = await import("./pretrained/checkpoint.js");
  const { stockModel } = await import("./pretrained/stock.js");
  const model = await stockModel(new PretrainedCheckpoint(name, "T5", notify), prefix);
  await writeOnce(cached, model);
  notify(`Converted ${name} into ${cached}, with the prefix "${model.manifest.prefix}".`);
  return cached;
}

/**
 * A model folder with all the weights of `name`. On first use an adapter is merged with its base,
 * and a T5 checkpoint is converted. The result is cached.
 */
export async function wholeModelFolder(
  name: string,
  notify: Notify = () => {},
  prefix?: string,
): Promise<string> {
  if (isCheckpoint(name)) return convertedFolder(name, notify, prefix);
  if (prefix !== undefined) throw new InputError("--prefix needs a T5 checkpoint as --model.");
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
