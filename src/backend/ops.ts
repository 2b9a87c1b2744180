/** Values in JavaScript's own memory, row-major. */
export interface HostArray<Data = Float32Array | Int32Array> {
  data: Data;
  shape: number[];
}

/**
 * A tensor of floats or integers: values on libtorch, a graph node on the recorder.
 * It exposes no shape, since a recorded graph must serve any batch and length.
 * Arithmetic broadcasts, and both sides must be of one type.
 */
export interface Tensor {
  add(other: Tensor | number): Tensor;
  sub(other: Tensor | number): Tensor;
  mul(other: Tensor | number): Tensor;
  div(other: Tensor | number): Tensor;
  /** Floats: 1 where this is greater, else 0. */
  greaterThan(other: Tensor | number): Tensor;
  /** Floats: 1 where the two are equal, else 0. */
  equal(other: Tensor | number): Tensor;
  matmul(other: Tensor): Tensor;
  neg(): Tensor;
  abs(): Tensor;
  exp(): Tensor;
  gelu(approximation: "none" | "tanh"): Tensor;
  relu(): Tensor;
  sigmoid(): Tensor;
  tanh(): Tensor;
  /** Over the last axis. */
  softmax(): Tensor;
  /** Over the last axis. */
  logSoftmax(): Tensor;
  /** Removes the axis. */
  sum(axis: number): Tensor;
  /** A size of 0 keeps that axis as it is, and -1 takes what is left. */
  reshape(shape: number[]): Tensor;
  permute(axes: number[]): Tensor;
  unsqueeze(axis: number): Tensor;
  squeeze(axis: number): Tensor;
  /** From `start` up to but excluding `end`. A negative bound counts from the end. */
  slice(axis: number, start: number, end?: number): Tensor;
  /** Into equal parts along the last axis. */
  split(parts: number): Tensor[];
  /** These values in the shape that arithmetic with `other` would give. */
  broadcast(other: Tensor): Tensor;
  zerosLike(): Tensor;
  toFloat(): Tensor;
  toInteger(): Tensor;
}

/** One direction of one layer. Gates are stacked as input, forget, cell, output. */
export interface LstmWeights {
  width: number;
  /** [4·width, input] */
  input: Tensor;
  /** [4·width, width] */
  hidden: Tensor;
  /** [4·width] */
  bias: Tensor;
}

/** What a model may use while it generates. Both engines provide all of it. */
export interface Ops {
  constant(values: HostArray): Tensor;
  concat(tensors: Tensor[], axis: number): Tensor;
  stack(tensors: Tensor[], axis: number): Tensor;
  /** input [..., in] times weight [out, in]. */
  linear(input: Tensor, weight: Tensor, bias?: Tensor): Tensor;
  /** The rows of table [entries, width] that `ids` name. */
  embedding(table: Tensor, ids: Tensor): Tensor;
  layerNorm(input: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor;
  /** Divides by the root mean square of the last axis. */
  rmsNorm(input: Tensor, gain: Tensor): Tensor;
  /** The `count` [1] largest values along the last axis, largest first, and their indices. */
  topK(input: Tensor, count: Tensor): { values: Tensor; indices: Tensor };
  log(tensor: Tensor): Tensor;
  /** The entries of values [..., classes] that ids [..., count] name. */
  gather(values: Tensor, ids: Tensor): Tensor;
  /** `values` with the entries at `ids` replaced. Repeated ids must have equal replacements. */
  scatter(values: Tensor, ids: Tensor, replacements: Tensor): Tensor;
  /** The integers 0 to length − 1 for tokens [rows, length], as [1, length]. */
  positions(tokens: Tensor): Tensor;
  /** [rows, length, in] to [rows, length, width]. `start` is h₀ [rows, width], or zeros. */
  lstm(input: Tensor, weights: LstmWeights, start?: Tensor): Tensor;
  /** Reverses the first `lengths[row]` steps of input [rows, length, width]. Padding stays last. */
  reverse(input: Tensor, lengths: Tensor): Tensor;
}

export const RMS_NORM_EPSILON = 1e-6;

/** Extra ops for losses, which run eagerly and are never recorded. */
export interface TrainingOps extends Ops {
  shape(tensor: Tensor): number[];
  /** The same values, with no gradient flowing back through them. */
  detach(tensor: Tensor): Tensor;
  /** Of all elements. */
  mean(tensor: Tensor): Tensor;
  clamp(tensor: Tensor, min: number, max?: number): Tensor;
  /** Over the last axis. */
  argmax(tensor: Tensor): Tensor;
  /** One tensor for each step of [rows, length, width], each [rows, width]. */
  unbind(tensor: Tensor): Tensor[];
  /** Moves row i to i + 1, and the last row to the top. */
  rollRows(tensor: Tensor): Tensor;
  /** −log softmax(logits)[target], for logits [..., classes] and targets [...]. */
  crossEntropy(logits: Tensor, targets: Tensor): Tensor;
  /** For each logit, against a probability of the same shape. */
  binaryCrossEntropy(logits: Tensor, targets: Tensor): Tensor;
}

export type Dropout = (input: Tensor) => Tensor;
export const noDropout: Dropout = (input) => input;

/** The randomness of one training step, drawn on the engine's device. */
export interface Noise {
  normal(shape: number[]): Tensor;
  uniform(shape: number[]): Tensor;
  gumbel(shape: number[]): Tensor;
  dropout(rate: number): Dropout;
}

export function sizeOf(shape: number[]): number {
  return shape.reduce((product, size) => product * size, 1);
}
