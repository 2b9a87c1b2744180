import { InputError, parseStrictly } from "../errors.js";
import type { Manifest } from "../models/manifest.js";
import type { Backend, ResultOf, Task } from "./backend.js";
import { phrasesIn } from "./keep.js";
import {
  type CompareOptions,
  type CompareRequest,
  checkControls,
  compareOptions,
  type Pair,
  type ParaphraseOptions,
  pairSchema,
  paraphraseOptions,
  requestFor,
} from "./options.js";
import type { Comparison, ParaphraseResult } from "./result.js";
import { inBatches } from "./stream-batches.js";

export const TEXTS_PER_BATCH = 32;

type Stream<Item> = Iterable<Item> | AsyncIterable<Item>;

async function* mapped<From, To>(
  items: Stream<From>,
  convert: (item: From) => To,
): AsyncGenerator<To> {
  for await (const item of items) yield convert(item);
}

function comparisonOf(pair: Pair, keep: (string | RegExp)[]): CompareRequest {
  const { source, target } = parseStrictly(pairSchema, pair, "Wrong pair");
  return { source, target, keep: phrasesIn(source, keep) };
}

/** Says the same in other words. Each platform has a subclass that knows how to load a model. */
export abstract class BaseParaphraser {
  private readonly running = new Set<Promise<unknown>>();
  private disposed = false;

  protected constructor(private readonly backend: Backend) {}

  get manifest(): Manifest {
    return this.backend.manifest;
  }

  private get batchSize(): number {
    return TEXTS_PER_BATCH * (this.backend.jobs ?? 1);
  }

  async paraphrase(text: string, options: ParaphraseOptions = {}): Promise<ParaphraseResult> {
    const parsed = parseStrictly(paraphraseOptions, options, "Wrong options");
    checkControls(parsed, this.manifest);
    return (await this.run([requestFor(text, parsed)], parsed.signal))[0];
  }

  /** One result for each text, in order, each the same as `paraphrase` would give. */
  async *paraphraseAll(
    texts: Stream<string>,
    options: ParaphraseOptions = {},
  ): AsyncGenerator<ParaphraseResult> {
    if (typeof texts === "string")
      throw new InputError("paraphraseAll takes a list of texts. For one, call paraphrase.");
    const parsed = parseStrictly(paraphraseOptions, options, "Wrong options");
    checkControls(parsed, this.manifest);
    const tasks = mapped(texts, (text) => requestFor(text, parsed));
    for await (const batch of inBatches(tasks, this.batchSize))
      yield* await this.run(batch, parsed.signal);
  }

  /** Whether `target` is a faithful, well-formed rewording of `source`, whoever wrote it. */
  async compare(source: string, target: string, options: CompareOptions = {}): Promise<Comparison> {
    const { signal, keep } = parseStrictly(compareOptions, options, "Wrong options");
    return (await this.run([comparisonOf({ source, target }, keep)], signal))[0];
  }

  /** One comparison for each pair, in order, each the same as `compare` would give. */
  async *compareAll(pairs: Stream<Pair>, options: CompareOptions = {}): AsyncGenerator<Comparison> {
    const { signal, keep } = parseStrictly(compareOptions, options, "Wrong options");
    const tasks = mapped(pairs, (pair) => comparisonOf(pair, keep));
    for await (const batch of inBatches(tasks, this.batchSize))
      yield* await this.run(batch, signal);
  }

  /** Frees the models, once the calls under way have ended. */
  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.allSettled(this.running);
    await this.backend.dispose();
  }

  private run<Kind extends Task>(tasks: Kind[], signal?: AbortSignal): Promise<ResultOf<Kind>[]> {
    if (this.disposed) throw new Error("This Paraphraser has been disposed of.");
    signal?.throwIfAborted();
    const work = this.backend.run(tasks, signal);
    this.running.add(work);
    return work.finally(() => this.running.delete(work));
  }
}
