import { freshWeights, type WeightSource } from "../../engines/torch/runner.js";
import { InputError, parseStrictly } from "../../errors.js";
import { type ScsvedT5Settings, scsvedT5Settings } from "../../models/t5/model.js";
import { sizeOf } from "../../tensor/ops.js";
import { dequantise } from "../../tensor/weights.js";
import { pruneVocabulary } from "../../text/pruning.js";
import { findSpans, replaceSpans } from "../../text/spans.js";
import type { Piece, TokenizerDefinition } from "../../text/tokenizer.js";
import { MARKERS } from "../../text/tokens.js";
import type { Recipe } from "../recipe.js";
import { withBalancedOutput } from "./balance.js";
import { pretrainedName } from "./names.js";
import { PretrainedT5 } from "./source.js";

type Notify = (message: string) => void;

const SPECIAL = /^<(pad|\/s|unk|extra_id_\d+)>$/;
/** T5's ids for our markers. Its decoder starts from padding. */
const MARKER_ROWS = [0, 1, 2, 0];

/** The recipe with the shape of its pretrained model, if it names one. */
export async function withPretrainedShape(recipe: Recipe, notify: Notify): Promise<Recipe> {
  if (!recipe.pretrained) return recipe;
  const { name, decoderLayers } = recipe.pretrained;
  const shape = await new PretrainedT5(name, notify).shape();
  const t5 = { ...shape, decoderLayers: Math.min(decoderLayers ?? Infinity, shape.decoderLayers) };
  return {
    ...recipe,
    model: parseStrictly(scsvedT5Settings, { ...recipe.model, t5 }, `The model does not fit ${name}`),
  };
}

/** The rarest acronyms give up their rows to the sentinels: T5 already copies them, and knows little else of them. */
function standIns(pieces: Piece[], count: number, name: string): Piece[] {
  const acronyms = pieces.filter(([text]) => /^[A-Z]{3}$/.test(text)).sort(([, a], [, b]) => a - b);
  if (acronyms.length < count) throw new InputError(`${name} has room for ${acronyms.length} sentinels, not ${count}.`);
  return acronyms.slice(0, count);
}

/** The vocabulary and weights with which a new run of this recipe starts. */
export async function startFromPretrained(
  name: string,
  recipe: Pick<Recipe, "model" | "vocabulary" | "seed">,
  { sentences, english }: { sentences: string[]; english: boolean },
  notify: Notify,
): Promise<{ tokenizer: TokenizerDefinition; weights: WeightSource }> {
  const source = new PretrainedT5(name, notify);
  const [{ decoderLayers, tied }, pieces] = [await source.shape(), await source.pieces()];
  const stored = tied ? await source.weights() : withBalancedOutput(await source.weights());
  const given = standIns(pieces, recipe.vocabulary.sentinels, name);
  // Text that sentinels will hide needs no room in the vocabulary.
  const visible = [...new Set(sentences)].map((text) =>
    given.length > 0 ? replaceSpans(text, findSpans(text, { english }), () => "") : text,
  );
  const ordinary = pieces.filter((piece) => !SPECIAL.test(piece[0]) && !given.includes(piece));
  const tokenizer = pruneVocabulary(ordinary, visible, { ...recipe.vocabulary, english });

  const rowOf = new Map(pieces.map(([text], row) => [text, row]));
  const kept = [...(tokenizer.model.vocab as Piece[]).slice(MARKERS.length), ...given];
  const rows = [...MARKER_ROWS, ...kept.map(([text]) => rowOf.get(text) ?? 0)];
  const fresh = freshWeights(recipe.seed);
  const weights: WeightSource = (spec) => {
    const theirs = pretrainedName(spec.name, recipe.model as ScsvedT5Settings, decoderLayers);
    if (theirs === undefined) return fresh(spec);
    const weight = stored.get(theirs);
    if (!weight) throw new InputError(`${name} lacks the weights ${theirs}.`);
    let { data } = dequantise(weight);
    if (/^(shared|lm_head)\./.test(theirs)) data = selectRows(data, weight.shape[1], rows);
    if (data.length !== sizeOf(spec.shape)) throw new InputError(`${theirs} of ${name} does not fit its config.json.`);
    return { data, shape: spec.shape };
  };
  return { tokenizer, weights };
}

function selectRows(table: Float32Array, width: number, rows: number[]): Float32Array {
  const selected = new Float32Array(rows.length * width);
  for (const [place, row] of rows.entries())
    selected.set(table.subarray(row * width, (row + 1) * width), place * width);
  return selected;
}
