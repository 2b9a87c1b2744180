import type { Model, StepInput } from "../models/model.js";
import type { HostArray, Tensor } from "../tensor/ops.js";
import type { Branches, CompiledGraph, Runner } from "../tensor/runner.js";
import { leavesOf, mapTree, type Tree } from "../tensor/tree.js";
import { padSentences } from "../text/tokens.js";
import type { Decoder, Decoding, Prompt } from "./decoder.js";

/**
 * Sentences are padded to a multiple of this, and batched only with those of the same padded length. The
 * arithmetic on a row is then the same, to the bit, whatever else is in its batch.
 */
export const PADDING_STEP = 8;

/** A model's graphs on an engine: the Decoder that searches use. */
export class Network<Value = unknown> implements Decoder {
  readonly noiseWidth: number;
  private readonly encodeGraph: CompiledGraph<Value>;
  private readonly stepGraph: CompiledGraph<Value>;
  private readonly judgeGraph: CompiledGraph<Value> | undefined;

  constructor(
    private readonly model: Model,
    private readonly runner: Runner<Value>,
  ) {
    this.noiseWidth = model.noiseWidth;
    this.encodeGraph = runner.compile("encode", ({ source }: { source: Tensor }) => model.encode(source));
    this.stepGraph = runner.compile("step", (input: StepInput<Tree, Tree>) => {
      const { logits, cache } = model.step(input);
      return { logProbabilities: logits.logSoftmax(), nextCache: cache };
    });
    const { judge } = model;
    this.judgeGraph =
      judge &&
      runner.compile("judge", ({ first, second }: Record<string, Tensor>) => ({ meaning: judge(first, second) }));
  }

  get judges(): boolean {
    return this.judgeGraph !== undefined;
  }

  /** The probability that each first sentence means the same as its second. */
  async judge(first: number[][], second: number[][]): Promise<number[]> {
    if (!this.judgeGraph) throw new Error("This model has no discriminator.");
    const pairs = { first: padSentences(first, PADDING_STEP), second: padSentences(second, PADDING_STEP) };
    const { meaning } = await this.run(this.judgeGraph, pairs);
    return [...this.take(meaning)];
  }

  async start(prompts: Prompt[]): Promise<Decoding> {
    // The draws of one source share its array, and it is encoded once for all of them.
    const sources = [...new Set(prompts.map(({ source }) => source))];
    const encoded = await this.run(this.encodeGraph, { source: padSentences(sources, PADDING_STEP) });
    const sourceRows = prompts.map(({ source }) => sources.indexOf(source));
    let state = this.select(encoded, sourceRows);
    const noise = new Float32Array(prompts.length * this.noiseWidth);
    for (const [row, prompt] of prompts.entries()) noise.set(prompt.noise, row * this.noiseWidth);
    state.noise = this.runner.upload({ data: noise, shape: [prompts.length, this.noiseWidth] });
    let position = 0;

    return {
      step: async (rows) => {
        const shape = [rows.length, rows[0].length];
        if (shape[1] > 1 && !this.model.stepsInParallel) throw new Error("This model reads one token at a step.");
        const tokens = Int32Array.from(rows.flat());
        const positions = tokens.map((_, index) => position + (index % shape[1]));
        const fresh = { tokens: { data: tokens, shape }, positions: { data: positions, shape } };
        const { logProbabilities, nextCache } = await this.run(this.stepGraph, fresh, state);
        this.release(state.cache);
        state.cache = nextCache;
        position += shape[1];
        return this.take(logProbabilities);
      },
      select: (rows) => {
        state = this.select(state, rows);
      },
      dispose: () => this.release(state),
    };
  }

  private async run(
    graph: CompiledGraph<Value>,
    fresh: Record<string, HostArray>,
    held: Branches<Value> = {},
  ): Promise<Branches<Value>> {
    const uploaded = Object.fromEntries(
      Object.entries(fresh).map(([name, array]) => [name, this.runner.upload(array)]),
    );
    try {
      return await graph.run({ ...held, ...uploaded });
    } finally {
      this.release(uploaded);
    }
  }

  /** Consumes `values`. */
  private select(values: Branches<Value>, rows: number[]): Branches<Value> {
    const selected = mapTree(values, (value: Value) => this.runner.selectRows(value, rows));
    this.release(values);
    return selected as Branches<Value>;
  }

  /** Consumes a single value of floats. */
  private take(value: Tree<Value>): Float32Array {
    const { data } = this.runner.download(value as Value);
    this.release(value);
    return data as Float32Array;
  }

  private release(values: Tree<Value>): void {
    for (const value of leavesOf(values).values()) this.runner.release(value);
  }
}
