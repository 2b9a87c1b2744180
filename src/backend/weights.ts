import { InputError } from "../errors.js";
import type { HostArray } from "./ops.js";
import type { ParameterSpec } from "./parameters.js";

export type FloatWeight = HostArray<Float32Array>;

/** A matrix whose row i is `data[i] × scales[i]`, and then `× deviations + means` if it has those. */
export interface QuantisedWeight extends HostArray<Int8Array> {
  scales: Float32Array;
  columns?: { means: Float32Array; deviations: Float32Array };
}

export type Weight = FloatWeight | QuantisedWeight;
export type Weights = Map<string, Weight>;

/** Seven bits: on x86 without VNNI, sums of 8-bit products saturate. */
const LARGEST_LEVEL = 63;

export function isQuantised(weight: Weight): weight is QuantisedWeight {
  return "scales" in weight;
}

/** Matrices become integers with a scale for each row. Vectors are small, and stay as they are. */
export function quantise(weight: Weight): Weight {
  if (isQuantised(weight) || weight.shape.length !== 2) return weight;
  const [rows, width] = weight.shape;
  const data = new Int8Array(rows * width);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const values = weight.data.subarray(row * width, (row + 1) * width);
    scales[row] =
      values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) / LARGEST_LEVEL || 1;
    for (let column = 0; column < width; column++) {
      data[row * width + column] = Math.round(values[column] / scales[row]);
    }
  }
  return { data, scales, shape: weight.shape };
}

/** As `quantise`, after giving each column a mean of 0 and a standard deviation of 1. */
export function quantiseByColumns(weight: Weight): Weight {
  if (isQuantised(weight)) return weight;
  const [rows, width] = weight.shape;
  const columnMeans = (of: (value: number, column: number) => number): Float32Array => {
    const sums = new Float64Array(width);
    for (let at = 0; at < rows * width; at++) sums[at % width] += of(weight.data[at], at % width);
    return Float32Array.from(sums, (sum) => sum / rows);
  };
  const means = columnMeans((value) => value);
  const deviations = columnMeans((value, column) => (value - means[column]) ** 2).map(Math.sqrt);
  const data = weight.data.map(
    (value, at) => (value - means[at % width]) / (deviations[at % width] || 1),
  );
  return { ...quantise({ data, shape: weight.shape }), columns: { means, deviations } };
}

export function dequantise(weight: Weight): FloatWeight {
  if (!isQuantised(weight)) return weight;
  const { scales, columns, shape } = weight;
  const width = shape[1];
  const data = new Float32Array(weight.data).map((level, at) => {
    const value = level * scales[Math.floor(at / width)];
    return columns ? value * columns.deviations[at % width] + columns.means[at % width] : value;
  });
  return { data, shape };
}

/** The stored values of a parameter, which must have the shape that the model declares. */
export function weightFor(weights: Weights, { name, shape }: ParameterSpec): Weight {
  const weight = weights.get(name);
  if (weight && String(weight.shape) === String(shape)) return weight;
  const found = weight ? `has the shape [${weight.shape}] in place of [${shape}]` : "is missing";
  throw new InputError(`The model's weights do not fit its settings: ${name} ${found}.`);
}
