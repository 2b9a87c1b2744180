// Models that store only an adapter, and take their other weights from a pretrained base.
import { Recorder } from "../../backend/onnx/recorder.js";
import { type ParameterSpec, ParameterTree } from "../../backend/parameters.js";
import { dequantise, type FloatWeight, type Weights, weightFor } from "../../backend/weights.js";
import { InputError, type Notify } from "../../errors.js";
import type { ControlledT5Settings } from "../../models/t5/controlled.js";
import { isAdapterParameter, mergeAdapter, rootMeanSquare } from "../../nn/adapter.js";
import type { TokenizerDefinition } from "../../tokenizer/tokenizer.js";
import { int8Model, int8Weight } from "../int8.js";
import { baseOf, buildModel, type StoredModel } from "../stored-model.js";
import { PretrainedCheckpoint } from "./checkpoint.js";
import { type PretrainedWeights, t5Weights } from "./t5.js";

/** The frozen weights that a model with an adapter leaves out, or undefined for any other model. */
export async function baseWeights(
  settings: Record<string, unknown>,
  tokenizer: TokenizerDefinition,
  notify: Notify,
): Promise<PretrainedWeights | undefined> {
  const base = baseOf(settings);
  if (base === undefined) return undefined;
  const checkpoint = new PretrainedCheckpoint(base, "T5", notify);
  return t5Weights(checkpoint, tokenizer, settings as ControlledT5Settings);
}

/** Every parameter that a model's settings declare. */
export function parametersOf(stored: StoredModel): ParameterSpec[] {
  const specs: ParameterSpec[] = [];
  const recorder = new Recorder();
  const tree = new ParameterTree(recorder, (spec) => {
    specs.push(spec);
    return recorder.constant({ data: new Float32Array(), shape: [0] });
  });
  buildModel(stored, tree);
  return specs;
}

/** A whole model in int8, with the adapter added into its base. Any other is returned as it is. */
export async function mergedModel(stored: StoredModel, notify: Notify): Promise<StoredModel> {
  const { manifest, tokenizer } = stored;
  const base = await baseWeights(manifest.settings, tokenizer.definition, notify);
  if (!base) return stored;
  const specs = new Map(parametersOf(stored).map((spec) => [spec.name, spec]));
  const own = (spec: ParameterSpec): FloatWeight => dequantise(weightFor(stored.weights, spec));
  const merged = (spec: ParameterSpec): FloatWeight => {
    const weight = base(spec) ?? own(spec);
    const parts = ["scale", "down", "up"].flatMap(
      (part) => specs.get(spec.name.replace(/weight$|$/, `adapter.${part}`)) ?? [],
    );
    if (parts.length === 0) return weight;
    const [scale, down, up] = parts.map(own);
    // Each scale is the size of the matrix that was trained on, and so identifies the base.
    if (!(Math.abs(rootMeanSquare(weight) - scale.data[0]) <= 1e-4 * scale.data[0])) {
      throw new InputError(
        `${baseOf(manifest.settings)} is not the model that this adapter was trained on: ` +
          `${spec.name} differs.`,
      );
    }
    return mergeAdapter(weight, { scale, down, up });
  };
  const weights: Weights = new Map();
  for (const spec of specs.values())
    if (!isAdapterParameter(spec.name))
      weights.set(spec.name, int8Weight(manifest, spec.name, merged(spec)));
  const settings = { ...manifest.settings, adapter: null };
  return int8Model({ manifest: { ...manifest, settings }, tokenizer, weights });
}
