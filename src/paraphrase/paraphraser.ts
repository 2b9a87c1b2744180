import { InputError, parseStrictly } from "../errors.js";
import type { Manifest } from "../models/manifest.js";
import { checkText, type ParaphraseOptions, paraphraseOptions, type Request } from "./options.js";
import type { ParaphraseResult } from "./result.js";
import { inBatches } from "./stream-batches.js";

export const TEXTS_PER_BATCH = 32;

/** Whatever does the work: a model on this thread, or a worker. */
export interface Backend {
  manifest: Manifest;
  dispose(): Promise<void>;
  run(requests: Request[], signal?: AbortSignal): Promise<ParaphraseResult[]>;
}

async function* checked(texts: Iterable<string> | AsyncIterable<string>): AsyncGenerator<string> {
  for await (const text of texts) {
    checkText(text);
    yield text;
  }
}

/** Says the same in other words. Each platform has a subclass that knows how to load a model. */
export abstract class BaseParaphraser {
  private readonly running = new Set<Promise<unknown>>();
  private disposed = false;

  protected constructor(private readonly backend: Backend) {}

  get manifest(): Manifest {
    return this.backend.manifest;
  }

  async paraphrase(text: string, options: ParaphraseOptions = {}): Promise<ParaphraseResult> {
    checkText(text);
    const [result] = await this.runner(options)([text]);
    return result;
  }

  /** One result for each text, in order, each the same as `paraphrase` would give. */
  async *paraphraseAll(
    texts: Iterable<string> | AsyncIterable<string>,
    options: ParaphraseOptions = {},
  ): AsyncGenerator<ParaphraseResult> {
    if (typeof texts === "string")
      throw new InputError("paraphraseAll takes a list of texts. For one, call paraphrase.");
    const run = this.runner(options);
    for await (const batch of inBatches(checked(texts), TEXTS_PER_BATCH)) yield* await run(batch);
  }

  /** Frees the model, once the calls under way have ended. */
  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.allSettled(this.running);
    await this.backend.dispose();
  }

  private runner(options: ParaphraseOptions): (texts: string[]) => Promise<ParaphraseResult[]> {
    const { signal, ...settings } = parseStrictly(paraphraseOptions, options, "Wrong options");
    return async (texts) => {
      if (this.disposed) throw new Error("This Paraphraser has been disposed of.");
      signal?.throwIfAborted();
      const work = this.backend.run(
        texts.map((text) => ({ text, settings })),
        signal,
      );
      this.running.add(work);
      return work.finally(() => this.running.delete(work));
    };
  }
}
