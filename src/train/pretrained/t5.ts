import { z } from "zod";
import { RMS_NORM_EPSILON } from "../../backend/ops.js";
import { freshWeights } from "../../backend/torch/runner.js";
import { InputError } from "../../errors.js";
import type { T5Shape } from "../../models/t5/layers.js";
import type { ScsvedT5Settings } from "../../models/t5/model.js";
import { BUCKETS, MAX_DISTANCE } from "../../nn/relative-bias.js";
import { findSpans, replaceSpans } from "../../text/spans.js";
import { pruneVocabulary } from "../../tokenizer/pruning.js";
import type { Piece } from "../../tokenizer/tokenizer.js";
import { MARKERS } from "../../tokenizer/tokens.js";
import { withBalancedOutput } from "./balance.js";
import type { Importer, PretrainedCheckpoint } from "./checkpoint.js";
import { pretrainedName } from "./t5-names.js";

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
  relative_attention_max_distance: z.literal(MAX_DISTANCE).optional(),
  layer_norm_epsilon: z.literal(RMS_NORM_EPSILON).optional(),
});

const SPECIAL = /^<(pad|\/s|unk|extra_id_\d+)>$/;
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
    tied: config.tie_word_embeddings,
  };
}

/** Sentinels reuse the embeddings of the rarest acronyms, which T5 already tends to copy. */
function sentinelPieces(pieces: Piece[], count: number, name: string): Piece[] {
  const acronyms = pieces.filter(([text]) => /^[A-Z]{3}$/.test(text)).sort(([, a], [, b]) => a - b);
  if (acronyms.length < count)
    throw new InputError(`${name} has room for ${acronyms.length} sentinels, not ${count}.`);
  return acronyms.slice(0, count);
}

export const t5Importer: Importer = {
  family: "T5",

  async settings(checkpoint, { pretrained }) {
    const shape = await t5ShapeOf(checkpoint);
    return {
      t5: {
        ...shape,
        decoderLayers: Math.min(pretrained?.decoderLayers ?? Infinity, shape.decoderLayers),
      },
    };
  },

  async start(checkpoint, recipe, { sentences, english }) {
    const [{ decoderLayers, tied }, pieces] = [
      await t5ShapeOf(checkpoint),
      await checkpoint.pieces(),
    ];
    const stored = tied
      ? await checkpoint.weights()
      : withBalancedOutput(await checkpoint.weights());
    const given = sentinelPieces(pieces, recipe.vocabulary.sentinels, checkpoint.name);
    // Spans that sentinels replace need no vocabulary entries.
    const visible = [...new Set(sentences)].map((text) =>
      given.length > 0 ? replaceSpans(text, findSpans(text, { english }), () => "") : text,
    );
    const ordinary = pieces.filter((piece) => !SPECIAL.test(piece[0]) && !given.includes(piece));
    const tokenizer = pruneVocabulary(ordinary, visible, { ...recipe.vocabulary, english });

    const rowOf = new Map(pieces.map(([text], row) => [text, row]));
    const kept = [...(tokenizer.model.vocab as Piece[]).slice(MARKERS.length), ...given];
    const rows = [...MARKER_ROWS, ...kept.map(([text]) => rowOf.get(text) ?? 0)];
    return {
      tokenizer,
      weights(spec) {
        const theirs = pretrainedName(spec.name, recipe.model as ScsvedT5Settings, decoderLayers);
        if (theirs === undefined) return freshWeights(recipe.seed)(spec);
        return checkpoint.tensor(
          stored,
          theirs,
          spec.shape,
          /^(shared|lm_head)\./.test(theirs) ? rows : undefined,
        );
      },
    };
  },
};
