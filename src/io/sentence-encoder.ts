import { Tokenizer } from "@huggingface/tokenizers";
import type { InferenceSession } from "onnxruntime-common";
import { inBuckets } from "../backend/buckets.js";
import { type OnnxRuntime, openSession } from "../backend/onnx/runner.js";
import { InputError, messageOf, type Notify } from "../errors.js";
import { cosine, type Embedder, normalised } from "../scoring/embedder.js";
import { readBytes, readText } from "./files.js";
import { modelFile } from "./hub.js";
import { loadRuntime } from "./runtime.js";

export const DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2";

/** Truncation length in tokens, as in sentence-transformers for the default encoder. */
const LONGEST = 256;
const ROWS_PER_BATCH = 32;

/** Identifies `bert-base-nli-mean-tokens` by the first values of one sentence's embedding. */
const PAPER_ENCODER = {
  width: 768,
  sentence: "a man rides a red bike .",
  start: [-0.2009, -0.0726, -1.834, 0.0947, 0.0305, 0.2431, -1.0561, -0.8373],
};

/** A mean-pooled BERT-style encoder on ONNX Runtime. */
export class SentenceEncoder implements Embedder {
  private constructor(
    readonly name: string,
    private readonly tokenizer: Tokenizer,
    private readonly runtime: OnnxRuntime,
    private readonly session: InferenceSession,
  ) {}

  /** `name`: a folder or Hugging Face model with `tokenizer.json` and `[onnx/]model.onnx`. */
  static async load(name: string, notify: Notify): Promise<SentenceEncoder> {
    const graph = await readBytes(await modelFile(name, ["onnx/model.onnx", "model.onnx"], notify));
    const definition = await readText(await modelFile(name, ["tokenizer.json"], notify));
    const runtime = await loadRuntime(notify);
    try {
      return new SentenceEncoder(
        name,
        new Tokenizer(JSON.parse(definition), {}),
        runtime,
        await openSession(runtime, graph),
      );
    } catch (error) {
      throw new InputError(`The encoder ${name} is damaged: ${messageOf(error)}`);
    }
  }

  /** Sentences are batched with those of exactly their length, so no work goes into padding. */
  embed(texts: string[]): Promise<Float32Array[]> {
    const sentences = texts.map((text) => {
      const { ids } = this.tokenizer.encode(text);
      return ids.length > LONGEST ? ids.toSpliced(LONGEST - 1, ids.length - LONGEST) : ids;
    });
    return inBuckets(
      sentences,
      ({ length }) => length,
      ROWS_PER_BATCH,
      (batch) => this.embedBatch(batch),
    );
  }

  /** Whether this is the encoder behind the BertCS of Chen et al. (2020). */
  async isPaperEncoder(): Promise<boolean> {
    const { width, sentence, start } = PAPER_ENCODER;
    const [embedding] = await this.embed([sentence]);
    if (embedding.length !== width) return false;
    return (
      cosine(normalised(embedding.slice(0, start.length)), normalised(Float32Array.from(start))) >
      0.9999
    );
  }

  dispose(): Promise<void> {
    return this.session.release();
  }

  private async embedBatch(batch: number[][]): Promise<Float32Array[]> {
    const { session } = this;
    const [rows, length] = [batch.length, batch[0].length];
    const ids = BigInt64Array.from(batch.flat(), BigInt);
    const values = (name: string): BigInt64Array =>
      name === "input_ids"
        ? ids
        : new BigInt64Array(ids.length).fill(name === "attention_mask" ? 1n : 0n);
    const feeds = session.inputNames.map((name) => [
      name,
      new this.runtime.api.Tensor("int64", values(name), [rows, length]),
    ]);
    const { data, dims } = (await session.run(Object.fromEntries(feeds)))[session.outputNames[0]];
    if (dims.length !== 3)
      throw new InputError(`The encoder ${this.name} does not give a state for each token.`);
    const width = dims[2];
    return batch.map((_, row) => {
      const states = (data as Float32Array).subarray(
        row * length * width,
        (row + 1) * length * width,
      );
      const sum = new Float32Array(width);
      for (let index = 0; index < states.length; index++) sum[index % width] += states[index];
      return normalised(sum);
    });
  }
}
