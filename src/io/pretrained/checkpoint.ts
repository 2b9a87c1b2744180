import { z } from "zod";
import { sizeOf } from "../../backend/ops.js";
import { dequantise, type FloatWeight, type Weights } from "../../backend/weights.js";
import { InputError, messageOf, type Notify, parseStrictly } from "../../errors.js";
import type { Piece } from "../../tokenizer/tokenizer.js";
import { readBytes } from "../files.js";
import { modelFile } from "../hub.js";
import { decodeSafetensors } from "../safetensors.js";

const tokenizerFile = z.object({
  model: z.object({
    type: z.literal("Unigram").optional(),
    vocab: z.array(z.tuple([z.string(), z.number()])),
  }),
});
const SHARD_INDEX = "model.safetensors.index.json";
const shardIndex = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*$/)) });

/** A Hugging Face checkpoint, by name or folder. Files are fetched on first use. */
export class PretrainedCheckpoint {
  constructor(
    readonly name: string,
    private readonly family: string,
    private readonly notify: Notify,
  ) {}

  json<Value>(file: string, schema: z.ZodType<Value>): Promise<Value> {
    const subject = `${this.name} is not a ${this.family} that this version reads, by its ${file}`;
    return this.read(file, (bytes) =>
      parseStrictly(schema, JSON.parse(new TextDecoder().decode(bytes)), subject),
    );
  }

  /** In the order of their ids, special tokens included. */
  async pieces(): Promise<Piece[]> {
    return (await this.json("tokenizer.json", tokenizerFile)).model.vocab;
  }

  async weights(): Promise<Weights> {
    const sharded = (
      await modelFile(this.name, ["model.safetensors", SHARD_INDEX], this.notify)
    ).endsWith(".json");
    const files = sharded
      ? Object.values((await this.json(SHARD_INDEX, shardIndex)).weight_map)
      : ["model.safetensors"];
    const shards: Weights[] = [];
    for (const file of new Set(files))
      shards.push(await this.read(file, (bytes) => decodeSafetensors(bytes).weights));
    return new Map(shards.flatMap((shard) => [...shard]));
  }

  /** One of `weights` as floats of the given shape. Of an embedding table it takes `rows`. */
  tensor(weights: Weights, name: string, shape: number[], rows?: number[]): FloatWeight {
    const weight = weights.get(name);
    if (!weight) throw new InputError(`${this.name} lacks the weights ${name}.`);
    const { data: whole } = dequantise(weight);
    const width = weight.shape[1];
    const data = rows ? new Float32Array(rows.length * width) : whole;
    for (const [to, row] of rows?.entries() ?? [])
      data.set(whole.subarray(row * width, (row + 1) * width), to * width);
    if (data.length !== sizeOf(shape))
      throw new InputError(`${name} of ${this.name} does not fit its config.json.`);
    return { data, shape };
  }

  private async read<Value>(file: string, parse: (bytes: Uint8Array) => Value): Promise<Value> {
    const path = await modelFile(this.name, [file], this.notify);
    const bytes = await readBytes(path);
    try {
      return parse(bytes);
    } catch (error) {
      throw error instanceof InputError
        ? error
        : new InputError(`${path} cannot be used: ${messageOf(error)}.`);
    }
  }
}
