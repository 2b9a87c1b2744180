import type { ParameterSpec } from "../../backend/parameters.js";
import { freshWeights } from "../../backend/torch/runner.js";
import type { FloatWeight } from "../../backend/weights.js";
import { SPECIAL_PIECE, sentinelPieces, t5ShapeOf, t5Weights } from "../../io/pretrained/t5.js";
import type { ControlledT5Settings } from "../../models/t5/controlled.js";
import { adaptedBy, rootMeanSquare } from "../../nn/adapter.js";
import { findSpans, replaceSpans } from "../../text/spans.js";
import { pruneVocabulary } from "../../tokenizer/pruning.js";
import type { Importer } from "./importer.js";

export const t5Importer: Importer = {
  family: "T5",

  async settings(checkpoint, { pretrained, model }) {
    const shape = await t5ShapeOf(checkpoint);
    const decoderLayers = Math.min(pretrained?.decoderLayers ?? Infinity, shape.decoderLayers);
    const adapter = model.adapter ? { adapter: { ...model.adapter, base: checkpoint.name } } : {};
    return { t5: { ...shape, decoderLayers }, ...adapter };
  },

  async start(checkpoint, recipe, { sentences, english }) {
    const pieces = await checkpoint.pieces();
    const given = sentinelPieces(pieces, recipe.vocabulary.sentinels, checkpoint.name);
    // Spans that sentinels replace need no vocabulary entries.
    const masksSpans = given.length > 0 && recipe.input === "masked";
    const visible = [...new Set(sentences)].map((text) =>
      masksSpans ? replaceSpans(text, findSpans(text, { english }), () => "") : text,
    );
    const ordinary = pieces.filter(
      (piece) => !SPECIAL_PIECE.test(piece[0]) && !given.includes(piece),
    );
    const tokenizer = pruneVocabulary(ordinary, visible, { ...recipe.vocabulary, english });
    const pretrained = await t5Weights(checkpoint, tokenizer, recipe.model as ControlledT5Settings);

    // A layer declares its matrix before its adapter.
    const sizes = new Map<string, number>();
    const weights = (spec: ParameterSpec): FloatWeight => {
      const size = spec.name.endsWith(".adapter.scale") && sizes.get(adaptedBy(spec.name));
      if (size) return { data: Float32Array.of(size), shape: spec.shape };
      const weight = pretrained(spec) ?? freshWeights(recipe.seed)(spec);
      if (recipe.model.adapter) sizes.set(spec.name, rootMeanSquare(weight));
      return weight;
    };
    return { tokenizer, weights };
  },
};
