import type { Schedule } from "../backend/runner.js";
import type { Notify } from "../errors.js";
import { BUNDLED_JUDGE, BUNDLED_MODEL } from "../io/folder.js";
import { backendOf, usesBundledJudge } from "../io/open.js";
import { openFolder, openJudgeFolder } from "../io/open-folder.js";
import type { Backend } from "../paraphrase/backend.js";
import { BaseParaphraser } from "../paraphrase/paraphraser.js";

export interface LoadOptions {
  /** A Judge's folder. By default an English model gets the bundled one. */
  judge?: string;
  /** What a T5 checkpoint expects before a source. Default `paraphrase: `. */
  prefix?: string;
  /** `cuda` generates with libtorch, set up on first use. Default `cpu`, with no set-up. */
  device?: "cpu" | "cuda";
  /** Receives notices, a line each. By default they go to `console.warn`. */
  notify?: Notify;
}

export async function openBackend(
  folder: string = BUNDLED_MODEL,
  { judge, prefix, device, notify = console.warn }: LoadOptions = {},
  schedule?: Schedule,
): Promise<Backend> {
  const model = await openFolder(folder, { prefix, device, notify }, schedule);
  const named = judge ?? (usesBundledJudge(model.manifest) ? BUNDLED_JUDGE : undefined);
  return backendOf(
    model,
    named === undefined ? undefined : await openJudgeFolder(named, { device }, schedule),
  );
}

export class Paraphraser extends BaseParaphraser {
  /** Opens a model folder, `large`, a T5 checkpoint, or by default the bundled model. */
  static async load(folder?: string, options?: LoadOptions): Promise<Paraphraser> {
    return new Paraphraser(await openBackend(folder, options));
  }
}
