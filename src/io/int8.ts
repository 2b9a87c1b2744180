import { isQuantised, quantise, quantiseByColumns, type Weight } from "../backend/weights.js";
import type { Manifest } from "../models/manifest.js";
import type { StoredModel } from "./stored-model.js";

/**
 * A tied T5 reads a few columns of its word table with gains 60 times the median. They hold a
 * large mean and little spread, which the levels of a whole row would round away.
 */
export function int8Weight({ settings }: Manifest, name: string, weight: Weight): Weight {
  const isOutputTable = name === "t5.words.table" && (settings.t5 as { tied: boolean }).tied;
  return isOutputTable ? quantiseByColumns(weight) : quantise(weight);
}

/** The model with every matrix in int8. Those that already are stay as they are. */
export function int8Model(stored: StoredModel): StoredModel {
  const weights = new Map(
    [...stored.weights].map(([name, weight]) => [name, int8Weight(stored.manifest, name, weight)]),
  );
  const hasColumns = [...weights.values()].some((weight) => isQuantised(weight) && weight.columns);
  const quantisation = hasColumns ? "int8-rows-7bit-standardised" : "int8-rows-7bit";
  return { ...stored, manifest: { ...stored.manifest, quantisation }, weights };
}
