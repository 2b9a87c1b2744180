import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf } from "../errors.js";
import { writeSafely } from "../system/files.js";
import { cachePath } from "../system/paths.js";

const MODEL_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** The hub could not be reached, and the cache does not have the file. */
export class OfflineError extends Error {}

/** Where a model's files are, or will be once fetched: the folder of that name, else the user's cache. */
function folderOf(name: string): string {
  if (existsSync(name)) return name;
  if (MODEL_NAME.test(name)) return cachePath("hub", name);
  throw new InputError(`"${name}" is neither a folder nor the name of a Hugging Face model, such as owner/model.`);
}

async function download(name: string, file: string, path: string, notify: (message: string) => void): Promise<boolean> {
  const offline = (cause: string): OfflineError =>
    new OfflineError(
      `${name} is not in the cache and cannot be fetched (${cause}). Connect once, or name a folder that holds it.`,
    );
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) throw offline("HF_HUB_OFFLINE is set");
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const headers: Record<string, string> = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {};
  try {
    const response = await fetch(`${HF_ENDPOINT || "https://huggingface.co"}/${name}/resolve/main/${file}`, {
      headers,
    });
    if (!response.ok) {
      await response.body?.cancel();
      // The hub answers for a model that does not exist as it does for a private one.
      if ([401, 403, 404].includes(response.status)) return false;
      throw offline(`the hub answered ${response.status}`);
    }
    notify(`Downloading ${file} of ${name} into ${folderOf(name)}.`);
    await writeSafely(path, response.body as unknown as AsyncIterable<Uint8Array>);
    return true;
  } catch (error) {
    // fetch reports every failure of the network as a TypeError.
    throw error instanceof TypeError ? offline(messageOf(error.cause ?? error)) : error;
  }
}

/** The path of the first of `files` that a model has. `name` is a folder, or a model on Hugging Face. */
export async function modelFile(name: string, files: string[], notify: (message: string) => void): Promise<string> {
  const folder = folderOf(name);
  const present = files.find((file) => existsSync(join(folder, file)));
  if (present) return join(folder, present);
  for (const file of folder === name ? [] : files) {
    if (await download(name, file, join(folder, file), notify)) return join(folder, file);
  }
  throw new InputError(
    `${name} has no ${files.join(" or ")}${folder === name ? "" : ", or is not a public model (a private one needs HF_TOKEN)"}.`,
  );
}
