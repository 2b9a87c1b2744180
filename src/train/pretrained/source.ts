import { z } from "zod";
import { InputError, messageOf, parseStrictly } from "../../errors.js";
import type { T5Shape } from "../../models/t5/layers.js";
import { BUCKETS, FARTHEST } from "../../nn/relative-bias.js";
import { modelFile } from "../../store/hub.js";
import { decodeSafetensors } from "../../store/safetensors.js";
import { readBytes } from "../../system/files.js";
import { RMS_NORM_EPSILON } from "../../tensor/ops.js";
import type { Weights } from "../../tensor/weights.js";
import type { Piece } from "../../text/tokenizer.js";

const size = z.int().positive();

/** A missing field has the default that the `transformers` library gives it. */
const configuration = z.object({
  model_type: z.literal("t5"),
  d_model: size,
  d_kv: size,
  d_ff: size,
  num_heads: size,
  num_layers: size,
  num_decoder_layers: size.nullish(),
  feed_forward_proj: z.enum(["relu", "gated-gelu"]).default("relu"),
  tie_word_embeddings: z.boolean().default(true),
  relative_attention_num_buckets: z.literal(BUCKETS).optional(),
  relative_attention_max_distance: z.literal(FARTHEST).optional(),
  layer_norm_epsilon: z.literal(RMS_NORM_EPSILON).optional(),
});

const tokenizerFile = z.object({
  model: z.object({ type: z.literal("Unigram").optional(), vocab: z.array(z.tuple([z.string(), z.number()])) }),
});

/** A T5 as Hugging Face keeps it, by its name or in a folder. Each file is fetched when it is first needed. */
export class PretrainedT5 {
  constructor(
    readonly name: string,
    private readonly notify: (message: string) => void,
  ) {}

  async shape(): Promise<T5Shape> {
    const config = await this.json("config.json", configuration);
    return {
      width: config.d_model,
      heads: config.num_heads,
      headWidth: config.d_kv,
      feedForwardWidth: config.d_ff,
      encoderLayers: config.num_layers,
      decoderLayers: config.num_decoder_layers ?? config.num_layers,
      gated: config.feed_forward_proj === "gated-gelu",
      tied: config.tie_word_embeddings,
    };
  }

  /** In the order of their ids, special tokens included. */
  async pieces(): Promise<Piece[]> {
    return (await this.json("tokenizer.json", tokenizerFile)).model.vocab;
  }

  weights(): Promise<Weights> {
    return this.read("model.safetensors", (bytes) => decodeSafetensors(bytes).weights);
  }

  private json<Value>(file: string, schema: z.ZodType<Value>): Promise<Value> {
    const subject = `${this.name} is not a T5 that this version reads, by its ${file}`;
    return this.read(file, (bytes) => parseStrictly(schema, JSON.parse(new TextDecoder().decode(bytes)), subject));
  }

  private async read<Value>(file: string, parse: (bytes: Uint8Array) => Value): Promise<Value> {
    const path = await modelFile(this.name, [file], this.notify);
    const bytes = await readBytes(path);
    try {
      return parse(bytes);
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(`${path} cannot be used: ${messageOf(error)}.`);
    }
  }
}
