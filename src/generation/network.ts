import type { HostArray, Tensor } from "../backend/ops.js";
import type { Branches, CompiledGraph, Runner } from "../backend/runner.js";
import type { Tree } from "../backend/tree.js";
import { Values } from "../backend/values.js";
import { type ControlIds, controlIds } from "../models/controls.js";
import type { Model, StepInput } from "../models/model.js";
import { padSentences } from "../tokenizer/tokens.js";
import type { Decoder, Decoding, Prompt, TokenScore } from "./decoder.js";
import { queriesBySource } from "./queries-by-source.js";
import { arrange } from "./slots.js";

/**
 * Sentences are padded to a multiple of this, and batched only with the same padded length,
 * so a row's result is bit-identical whatever else is in its batch.
 */
export const PADDING_STEP = 8;

/** Its keys name the inputs of an exported `step.onnx`. */
type StepGraphInput = StepInput<Tree, Tree> & {
  count: Tensor;
  seating?: { queries: Tensor; seats: Tensor };
};

export type NoiseDistribution = Record<"mean" | "deviation", ArrayLike<number>>;

/** A model's graphs on an engine: the Decoder that searches use. */
export class Network<Value = unknown> implements Decoder {
  readonly noiseWidth: number;
  readonly values: Values<Value>;
  readonly stepGraph: CompiledGraph<Value>;
  private readonly encodeGraph: CompiledGraph<Value>;
  private readonly judgeGraph: CompiledGraph<Value> | undefined;
  private readonly likeGraph: CompiledGraph<Value> | undefined;

  constructor(
    readonly model: Model,
    runner: Runner<Value>,
    readonly vocabulary: number,
  ) {
    this.noiseWidth = model.noiseWidth;
    this.values = new Values(runner);
    this.encodeGraph = runner.compile("encode", ({ source }: { source: Tensor }) =>
      model.encode(source),
    );
    // Top-k runs in the graph, since copying out all scores costs as much as computing them.
    this.stepGraph = runner.compile("step", ({ seating, ...input }: StepGraphInput) => {
      const grouped = seating && { queries: seating.queries, inverse: seating.seats };
      const { logits, cache } = model.step({ ...input, queriesBySource: grouped });
      const { values, indices } = runner.tree.ops.topK(logits.logSoftmax(), input.count);
      return { logProbabilities: values, nextTokens: indices, nextCache: cache };
    });
    const { judge, noiseLike } = model;
    this.likeGraph =
      noiseLike &&
      runner.compile("like", ({ source, exemplar }: Record<string, Tensor>) => {
        const { mean, logVariance } = noiseLike(source, exemplar);
        return { mean, deviation: logVariance.mul(0.5).exp() };
      });
    this.judgeGraph =
      judge &&
      runner.compile("judge", ({ first, second }: Record<string, Tensor>) => ({
        meaning: judge(first, second),
      }));
  }

  get judges(): boolean {
    return this.judgeGraph !== undefined;
  }

  /** The probability that each first sentence means the same as its second. */
  async judge(sentences: number[][][]): Promise<number[]> {
    if (!this.judgeGraph) throw new Error("This model has no discriminator.");
    const [first, second] = [0, 1].map((side) =>
      padSentences(
        sentences.map((pair) => pair[side]),
        PADDING_STEP,
      ),
    );
    const { meaning } = await this.values.run(this.judgeGraph, { first, second });
    return [...this.values.take(meaning).data];
  }

  /** The distribution of the noise that gives a source the form of an exemplar. */
  async noiseLike(source: number[], exemplar: number[]): Promise<NoiseDistribution> {
    if (!this.likeGraph) throw new Error("This model has no latent of form.");
    const { mean, deviation } = await this.values.run(this.likeGraph, {
      source: padSentences([source], PADDING_STEP),
      exemplar: padSentences([exemplar], PADDING_STEP),
    });
    return { mean: this.values.take(mean).data, deviation: this.values.take(deviation).data };
  }

  async start(prompts: Prompt[]): Promise<Decoding> {
    // The draws of one source share its array, and it is encoded once for all of them.
    const sources = [...new Set(prompts.map(({ source }) => source))];
    const encoded = await this.values.run(this.encodeGraph, {
      source: padSentences(sources, PADDING_STEP),
    });
    const rows = prompts.map(({ source, noise, control = {} }) => {
      const rowIndex = sources.indexOf(source);
      const controls = controlIds(control, this.model.styles ?? []);
      return { slot: rowIndex, source: rowIndex, noise, controls };
    });
    return new CachedDecoding(this, encoded, sources.length, rows);
  }
}

interface Row {
  /** Its row in the cache. It may differ from its index, so few rows move when others finish. */
  slot: number;
  /** Its source's row in a shared memory. */
  source: number;
  noise: Float32Array;
  controls: ControlIds;
}

class CachedDecoding<Value> implements Decoding {
  private position = 0;
  /** The last step's cache entries, appended once the next step's rows are known. */
  private addition: Tree<Value> | undefined;
  /** How many rows the state has. */
  private slots: number;

  constructor(
    private readonly network: Network<Value>,
    private readonly state: Branches<Value>,
    private sources: number,
    private rows: Row[],
  ) {
    this.slots = sources;
  }

  async step(next: number[][], wanted: number): Promise<TokenScore[][]> {
    const { model, values, stepGraph, vocabulary } = this.network;
    const [length, count] = [next[0].length, Math.min(wanted, vocabulary)];
    if (length > 1 && !model.stepsInParallel)
      throw new Error("This model reads one token at a step.");
    this.packRows();
    if (model.sharesMemory) this.packSources();
    const { state, rows, position } = this;
    const shape = [rows.length, length];
    const tokens = new Int32Array(rows.length * length);
    const noise = new Float32Array(rows.length * model.noiseWidth);
    const sourceOfSlot: number[] = [];
    for (const [rowIndex, row] of rows.entries()) {
      tokens.set(next[rowIndex], row.slot * length);
      noise.set(row.noise, row.slot * model.noiseWidth);
      sourceOfSlot[row.slot] = row.source;
    }
    const column = (name: keyof ControlIds): HostArray => {
      const data = new Int32Array(rows.length);
      for (const { slot, controls } of rows) data[slot] = controls[name];
      return { data, shape: [rows.length, 1] };
    };
    const fresh = {
      tokens: { data: tokens, shape },
      positions: { data: tokens.map((_, index) => position + (index % length)), shape },
      noise: { data: noise, shape: [rows.length, model.noiseWidth] },
      count: { data: Int32Array.of(count), shape: [1] },
      ...(model.styles && { controls: { style: column("style"), change: column("change") } }),
      ...(model.sharesMemory && { seating: queriesBySource(sourceOfSlot, this.sources, length) }),
    };
    const { logProbabilities, nextTokens, nextCache } = await values.run(stepGraph, fresh, state);
    this.position += length;
    if (model.stepsInParallel) {
      this.addition = nextCache;
    } else {
      values.release(state.cache);
      state.cache = nextCache;
    }

    const [scores, ids] = [logProbabilities, nextTokens].map((value) => values.take(value).data);
    const optionsOf = (query: number): TokenScore[] => {
      const options: TokenScore[] = [];
      for (let index = query * count; index < (query + 1) * count; index++)
        options.push({ token: ids[index], logProbability: scores[index] });
      return options;
    };
    return rows.flatMap(({ slot }, rowIndex) =>
      next[rowIndex].map((_, at) => optionsOf(slot * length + at)),
    );
  }

  select(rows: number[]): void {
    this.rows = rows.map((row) => this.rows[row]);
  }

  dispose(): void {
    this.network.values.release([this.state, this.addition ?? []]);
  }

  private packRows(): void {
    const { model, values } = this.network;
    const { state, rows, addition } = this;
    const { kept, slots } = arrange(rows.map(({ slot }) => slot));
    const moved = kept.length !== this.slots || kept.some((old, slot) => old !== slot);
    if (moved && !model.sharesMemory) state.memory = values.select(state.memory, kept);
    if (moved || addition) state.cache = values.select(state.cache, kept, addition);
    this.rows = rows.map((row, rowIndex) => ({ ...row, slot: slots[rowIndex] }));
    this.slots = kept.length;
    this.addition = undefined;
  }

  /** Drops the sources that no row reads any more. */
  private packSources(): void {
    const read = [...new Set(this.rows.map(({ source }) => source))];
    if (read.length === this.sources) return;
    const { kept, slots } = arrange(read);
    this.state.memory = this.network.values.select(this.state.memory, kept);
    this.rows = this.rows.map((row) => ({ ...row, source: slots[read.indexOf(row.source)] }));
    this.sources = kept.length;
  }
}
