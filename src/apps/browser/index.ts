// `otherwords` as a bundler for browsers resolves it.
import { BaseParaphraser } from "../../paraphrase/paraphraser.js";
import { openInBrowser } from "./open.js";
import { type BrowserLoadOptions, sourcesOf } from "./sources.js";

export * from "../../paraphrase/public.js";
export type { BrowserLoadOptions as LoadOptions, LoadProgress } from "./sources.js";

/** Generates on the calling thread, which it blocks. A page should use `WorkerParaphraser`. */
export class Paraphraser extends BaseParaphraser {
  /** `model` is a model folder's URL. Default: the bundled model, which a bundler copies. */
  static async load(model?: string | URL, options: BrowserLoadOptions = {}): Promise<Paraphraser> {
    return new Paraphraser(await openInBrowser(sourcesOf(model, options), options.onProgress));
  }
}
