import { z } from "zod";
import { DEBERTA_EPSILON } from "../../models/judge/deberta.js";
import { normaliseForJudge } from "../../scoring/judge.js";
import { pruneVocabulary } from "../../tokenizer/pruning.js";
import type { Piece } from "../../tokenizer/tokenizer.js";
import { MARKERS } from "../../tokenizer/tokens.js";
import type { Importer } from "./importer.js";

const size = z.int().positive();

/** DeBERTa-v3, fine-tuned for natural language inference. */
const configuration = z.object({
  model_type: z.literal("deberta-v2"),
  hidden_size: size,
  intermediate_size: size,
  num_attention_heads: size,
  num_hidden_layers: size,
  position_buckets: size,
  max_position_embeddings: size,
  layer_norm_eps: z.literal(DEBERTA_EPSILON),
  share_att_key: z.literal(true),
  position_biased_input: z.literal(false),
  conv_kernel_size: z.literal(0).optional(),
  label2id: z.object({ entailment: z.int(), neutral: z.int(), contradiction: z.int() }),
});

/** DeBERTa's tokens for our markers. */
const MARKER_TOKENS = ["[PAD]", "[SEP]", "[UNK]", "[CLS]"];
const SPECIAL = /^(\[[A-Z]+\]|<0x\w\w>)$/;
/** English needs only these pieces. The rest include 7,000 characters that would displace words. */
const LATIN_PIECE = /^[▁\u0020-\u017f\u2010-\u2122]+$/;

const MODULES: Record<string, string> = {
  words: "embeddings.word_embeddings",
  wordNorm: "embeddings.LayerNorm",
  distances: "encoder.rel_embeddings",
  distanceNorm: "encoder.LayerNorm",
  query: "attention.self.query_proj",
  key: "attention.self.key_proj",
  value: "attention.self.value_proj",
  output: "attention.output.dense",
  attentionNorm: "attention.output.LayerNorm",
  expand: "intermediate.dense",
  contract: "output.dense",
  feedForwardNorm: "output.LayerNorm",
};

function pretrainedName(name: string): string {
  const [, layer, module, role] = /^\w+\.(?:(\d+)\.)?(\w+)\.(\w+)$/.exec(name) ?? [];
  const inEncoder = `deberta.${layer ? `encoder.layer.${layer}.` : ""}${MODULES[module]}`;
  const path = { pooler: "pooler.dense", classifier: "classifier" }[module] ?? inEncoder;
  return `${path}.${role === "bias" ? "bias" : "weight"}`;
}

export const debertaImporter: Importer = {
  family: "DeBERTa-v3 for NLI",

  async settings(checkpoint) {
    const config = await checkpoint.json("config.json", configuration);
    const deberta = {
      width: config.hidden_size,
      heads: config.num_attention_heads,
      feedForwardWidth: config.intermediate_size,
      layers: config.num_hidden_layers,
      buckets: config.position_buckets,
      maxDistance: config.max_position_embeddings,
    };
    return { deberta };
  },

  async start(checkpoint, { vocabulary }, { sentences, english }) {
    const { label2id } = await checkpoint.json("config.json", configuration);
    const [pieces, stored] = [await checkpoint.pieces(), await checkpoint.weights()];
    const ordinary = pieces.filter(
      ([text]) => !SPECIAL.test(text) && (!english || LATIN_PIECE.test(text)),
    );
    const shown = [...new Set(sentences)].map(normaliseForJudge);
    const tokenizer = pruneVocabulary(ordinary, shown, { ...vocabulary, english });
    const rowOf = new Map(pieces.map(([text], row) => [text, row]));
    const kept = (tokenizer.model.vocab as Piece[]).slice(MARKERS.length).map(([text]) => text);
    const rows = [...MARKER_TOKENS, ...kept].map((text) => rowOf.get(text) ?? 0);
    return {
      tokenizer,
      weights({ name, shape }) {
        const theirs = pretrainedName(name);
        if (!theirs.startsWith("classifier")) {
          return checkpoint.tensor(
            stored,
            theirs,
            shape,
            name.endsWith("words.table") ? rows : undefined,
          );
        }
        // Meaning starts as (entailment − mean of the other two) / 2, and fluency as zero.
        const { data: classes } = checkpoint.tensor(stored, theirs, shape.with(0, 3));
        const width = classes.length / 3;
        const data = new Float32Array(2 * width);
        for (const [at, value] of classes.entries()) {
          data[at % width] +=
            Math.floor(at / width) === label2id.entailment ? value / 2 : -value / 4;
        }
        return { data, shape };
      },
    };
  },
};
