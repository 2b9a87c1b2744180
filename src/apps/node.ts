import type { Schedule } from "../backend/runner.js";
import { type Notify, parseStrictly } from "../errors.js";
import { BUNDLED_JUDGE, BUNDLED_MODEL } from "../io/folder.js";
import { backendOf, usesBundledJudge } from "../io/open.js";
import { openFolder, openJudgeFolder } from "../io/open-folder.js";
import { type Jobs, jobsSetting, Pool } from "../io/pool.js";
import type { Backend } from "../paraphrase/backend.js";
import { BaseParaphraser } from "../paraphrase/paraphraser.js";

export interface LoadOptions {
  /** A Judge's folder. By default an English model gets the bundled one. */
  judge?: string;
  /** What a T5 checkpoint expects before a source. Default `paraphrase: `. */
  prefix?: string;
  /** `cuda` generates with libtorch, set up on first use. Default `cpu`, with no set-up. */
  device?: "cpu" | "cuda";
  /** Processes for bulk work on the CPU, or `auto` for one on each core. Default 1. */
  jobs?: Jobs;
  /** Receives notices, a line each. By default they go to `console.warn`. */
  notify?: Notify;
}

/** How calls that share a backend take turns: at each step here, and while the pool has their work. */
export type Turns = Record<"step" | "aside", Schedule>;

export async function openBackend(
  folder: string = BUNDLED_MODEL,
  { judge, prefix, device, jobs = 1, notify = console.warn }: LoadOptions = {},
  turns?: Turns,
): Promise<Backend> {
  const pool = new Pool(parseStrictly(jobsSetting, jobs, "Wrong jobs"), turns?.aside);
  const model = await openFolder(folder, { prefix, device, notify, pool }, turns?.step);
  const named = judge ?? (usesBundledJudge(model.manifest) ? BUNDLED_JUDGE : undefined);
  const opened =
    named === undefined ? undefined : await openJudgeFolder(named, { device, pool }, turns?.step);
  const backend = backendOf(model, opened, pool.count);
  return { ...backend, dispose: () => backend.dispose().finally(() => pool.dispose()) };
}

export class Paraphraser extends BaseParaphraser {
  /** Opens a model folder, `large`, a T5 checkpoint, or by default the bundled model. */
  static async load(folder?: string, options?: LoadOptions): Promise<Paraphraser> {
    return new Paraphraser(await openBackend(folder, options));
  }
}
