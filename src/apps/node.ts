import type { Notify } from "../errors.js";
import { BUNDLED_MODEL } from "../io/folder.js";
import { backendOf } from "../io/open.js";
import { openFolder } from "../io/open-folder.js";
import { type Backend, BaseParaphraser } from "../paraphrase/paraphraser.js";

export interface LoadOptions {
  /** `cuda` generates with libtorch, which it sets up first. Default `cpu`, which needs no set-up. */
  device?: "cpu" | "cuda";
  /** Receives notices, a line each. By default they go to `console.warn`. */
  notify?: Notify;
}

export async function openBackend(
  folder: string = BUNDLED_MODEL,
  { device, notify = console.warn }: LoadOptions = {},
): Promise<Backend> {
  return backendOf(await openFolder(folder, { device, notify }));
}

export class Paraphraser extends BaseParaphraser {
  /** Opens a model folder, or by default the bundled model. */
  static async load(folder?: string, options?: LoadOptions): Promise<Paraphraser> {
    return new Paraphraser(await openBackend(folder, options));
  }
}
