import { z } from "zod";
import { RMS_NORM_EPSILON } from "../../backend/ops.js";
import type { ParameterSpec } from "../../backend/parameters.js";
import type { FloatWeight } from "../../backend/weights.js";
import { InputError } from "../../errors.js";
import type { T5Shape } from "../../models/t5/layers.js";
import { BUCKETS, MAX_DISTANCE } from "../../nn/relative-bias.js";
import type { Piece, TokenizerDefinition } from "../../tokenizer/tokenizer.js";
import { MARKERS } from "../../tokenizer/tokens.js";
import { withBalancedOutput } from "./balance.js";
import type { PretrainedCheckpoint } from "./checkpoint.js";
import { pretrainedName, type T5Layout } from "./t5-names.js";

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
  /** Version 5 always writes the field above as true, and says here what it used to. */
  scale_decoder_outputs: z.boolean().optional(),
  relative_attention_num_buckets: z.literal(BUCKETS).optional(),
  relative_attention_max_distance: z.literal(MAX_DISTANCE).optional(),
  layer_norm_epsilon: z.literal(RMS_NORM_EPSILON).optional(),
});

export const SPECIAL_PIECE = /^<(pad|\/s|unk|extra_id_\d+)>$/;

/** T5's ids for our markers. Its decoder starts from padding. */
const MARKER_ROWS = [0, 1, 2, 0];

export async function t5ShapeOf(checkpoint: PretrainedCheckpoint): Promise<T5Shape> {
  const config = await checkpoint.json("config.json", configuration);
  return {
    width: config.d_model,
    heads: config.num_heads,
    headWidth: config.d_kv,
    feedForwardWidth: config.d_ff,
    encoderLayers: config.num_layers,
    decoderLayers: config.num_decoder_layers ?? config.num_layers,
    gated: config.feed_forward_proj === "gated-gelu",
    tied: config.scale_decoder_outputs ?? config.tie_word_embeddings,
  };
}

/** Sentinels reuse the embeddings of the rarest acronyms, which T5 already tends to copy. */
export function sentinelPieces(pieces: Piece[], count: number, name: string): Piece[] {
  const acronyms = pieces.filter(([text]) => /^[A-Z]{3}$/.test(text)).sort(([, a], [, b]) => a - b);
  if (acronyms.length < count)
    throw new InputError(`${name} has room for ${acronyms.length} sentinels, not ${count}.`);
  return acronyms.slice(0, count);
}

/** The checkpoint's value for one of our parameters, or undefined if it has no counterpart. */
export type PretrainedWeights = (
  spec: Pick<ParameterSpec, "name" | "shape">,
) => FloatWeight | undefined;

/** The word tables keep the rows of `tokenizer`, which was pruned from the checkpoint's own. */
export async function t5Weights(
  checkpoint: PretrainedCheckpoint,
  tokenizer: TokenizerDefinition,
  layout: T5Layout,
): Promise<PretrainedWeights> {
  const { decoderLayers, tied } = await t5ShapeOf(checkpoint);
  const pieces = await checkpoint.pieces();
  const stored = tied ? await checkpoint.weights() : withBalancedOutput(await checkpoint.weights());
  const rowOf = new Map(pieces.map(([text], row) => [text, row]));
  const kept = [
    ...(tokenizer.model.vocab as Piece[]).slice(MARKERS.length),
    ...sentinelPieces(pieces, tokenizer.added_tokens.length, checkpoint.name),
  ];
  const rows = [...MARKER_ROWS, ...kept.map(([text]) => rowOf.get(text) ?? 0)];
  return ({ name, shape }) => {
    if (name === "t5.output.bias") return { data: new Float32Array(shape[0]), shape };
    const theirs = pretrainedName(name, layout, decoderLayers);
    if (theirs === undefined) return undefined;
    const isWordTable = /^(shared|lm_head)\./.test(theirs);
    return checkpoint.tensor(stored, theirs, shape, isWordTable ? rows : undefined);
  };
}
