import { InputError, parseStrictly } from "../errors.js";
import { BUNDLED_MODEL } from "../store/folder.js";
import type { Manifest } from "../store/manifest.js";
import type { OpenModel } from "../store/open.js";
import { openFolder } from "../store/open-folder.js";
import { inBatches } from "./batching.js";
import { type ParaphraseOptions, type ParaphraseSettings, paraphraseOptions } from "./options.js";
import { checkText, paraphraseBatch } from "./pipeline.js";
import type { ParaphraseResult } from "./result.js";

const TEXTS_PER_BATCH = 32;

export interface LoadOptions {
  /** `cuda` generates with libtorch, which it sets up first. Default `cpu`, which needs no set-up. */
  device?: "cpu" | "cuda";
  /** Receives notices, a line each. By default they go to `console.warn`. */
  notify?: (message: string) => void;
}

async function* checked(texts: Iterable<string> | AsyncIterable<string>): AsyncGenerator<string> {
  for await (const text of texts) {
    checkText(text);
    yield text;
  }
}

/** Says the same in other words. */
export class Paraphraser {
  private readonly running = new Set<Promise<unknown>>();
  private disposed = false;

  private constructor(private readonly model: OpenModel) {}

  /** Opens a model folder, or by default the bundled model. */
  static async load(folder: string = BUNDLED_MODEL, options: LoadOptions = {}): Promise<Paraphraser> {
    return new Paraphraser(
      await openFolder(folder, { device: options.device, notify: options.notify ?? console.warn }),
    );
  }

  get manifest(): Manifest {
    return this.model.manifest;
  }

  async paraphrase(text: string, options: ParaphraseOptions = {}): Promise<ParaphraseResult> {
    checkText(text);
    const [result] = await this.run([text], parseStrictly(paraphraseOptions, options, "Wrong options"));
    return result;
  }

  /** One result for each text, in order, each the same as `paraphrase` would give. */
  async *paraphraseAll(
    texts: Iterable<string> | AsyncIterable<string>,
    options: ParaphraseOptions = {},
  ): AsyncGenerator<ParaphraseResult> {
    if (typeof texts === "string")
      throw new InputError("paraphraseAll takes a list of texts. For one, call paraphrase.");
    const settings = parseStrictly(paraphraseOptions, options, "Wrong options");
    for await (const batch of inBatches(checked(texts), TEXTS_PER_BATCH)) yield* await this.run(batch, settings);
  }

  /** Frees the model, once the calls under way have ended. */
  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.allSettled(this.running);
    await this.model.dispose();
  }

  private async run(texts: string[], settings: ParaphraseSettings): Promise<ParaphraseResult[]> {
    if (this.disposed) throw new Error("This Paraphraser has been disposed of.");
    settings.signal?.throwIfAborted();
    const work = paraphraseBatch(this.model, texts, settings);
    this.running.add(work);
    return work.finally(() => this.running.delete(work));
  }
}
