import type { Tensor } from "../ops.js";

/** libtorch's codes for element types. */
export const INT64 = 4;
export const FLOAT32 = 6;
export const NO_REDUCTION = 0;

type Unary = (input: Tensor) => Tensor;
type WithTensor = (input: Tensor, other: Tensor) => Tensor;
type WithNumber = (input: Tensor, other: number) => Tensor;
type WithList = (input: Tensor, list: number[]) => Tensor;
type Factory = (shape: number[], type: number, layout: null, device: string) => Tensor;

/** The ATen operators in use, as `name.overload`, with parameters in schema order. */
export interface Aten {
  "add.Tensor": WithTensor;
  "add.Scalar": WithNumber;
  "sub.Tensor": WithTensor;
  "sub.Scalar": WithNumber;
  "mul.Tensor": WithTensor;
  "mul.Scalar": WithNumber;
  "div.Tensor": WithTensor;
  "div.Scalar": WithNumber;
  "gt.Tensor": WithTensor;
  "gt.Scalar": WithNumber;
  "eq.Tensor": WithTensor;
  "eq.Scalar": WithNumber;
  neg: Unary;
  zeros_like: Unary;
  broadcast_tensors: (inputs: Tensor[]) => Tensor[];
  matmul: WithTensor;
  abs: Unary;
  exp: Unary;
  log: Unary;
  log_: Unary;
  neg_: Unary;
  relu: Unary;
  sigmoid: Unary;
  tanh: Unary;
  mean: Unary;
  detach: Unary;
  contiguous: Unary;
  clamp: (input: Tensor, min: number, max: number | null) => Tensor;
  clamp_min_: WithNumber;
  argmax: WithNumber;
  "squeeze.dim": WithNumber;
  unsqueeze: WithNumber;
  "softmax.int": WithNumber;
  "log_softmax.int": WithNumber;
  "sum.dim_IntList": WithList;
  reshape: WithList;
  permute: WithList;
  randn: Factory;
  rand: Factory;
  zeros: Factory;
  arange: (end: number, type: number, layout: null, device: string) => Tensor;
  "to.dtype": (input: Tensor, type: number) => Tensor;
  "slice.Tensor": (input: Tensor, axis: number, start: number, end: number | null) => Tensor;
  "where.self": (condition: Tensor, then: Tensor, otherwise: Tensor) => Tensor;
  chunk: (input: Tensor, parts: number, axis: number) => Tensor[];
  "unbind.int": (input: Tensor, axis: number) => Tensor[];
  topk: (input: Tensor, count: number) => Tensor[];
  cat: (inputs: Tensor[], axis: number) => Tensor;
  stack: (inputs: Tensor[], axis?: number) => Tensor;
  roll: (input: Tensor, shifts: number[], axes: number[]) => Tensor;
  gather: (input: Tensor, axis: number, indices: Tensor) => Tensor;
  "scatter.src": (input: Tensor, axis: number, indices: Tensor, replacements: Tensor) => Tensor;
  index_select: (input: Tensor, axis: number, indices: Tensor) => Tensor;
  copy_: WithTensor;
  linear: (input: Tensor, weight: Tensor, bias: Tensor | null) => Tensor;
  embedding: WithTensor;
  layer_norm: (
    input: Tensor,
    shape: number[],
    gain: Tensor,
    bias: Tensor,
    epsilon: number,
  ) => Tensor;
  rms_norm: (input: Tensor, shape: number[], gain: Tensor, epsilon: number) => Tensor;
  gelu: (input: Tensor, approximation: "none" | "tanh") => Tensor;
  dropout: (input: Tensor, rate: number, training: true) => Tensor;
  binary_cross_entropy_with_logits: (
    logits: Tensor,
    targets: Tensor,
    weight: null,
    positiveWeight: null,
    reduction: number,
  ) => Tensor;
  linalg_vector_norm: Unary;
  "lstm.input": (
    input: Tensor,
    state: Tensor[],
    weights: Tensor[],
    hasBiases: true,
    layers: 1,
    dropout: 0,
    training: boolean,
    bidirectional: false,
    batchFirst: true,
  ) => [output: Tensor, hidden: Tensor, cell: Tensor];
  "_foreach_norm.Scalar": (inputs: Tensor[]) => Tensor[];
  "_foreach_mul_.Scalar": (inputs: Tensor[], factor: number) => [];
  "_foreach_add_.Scalar": (inputs: Tensor[], amount: number) => [];
  _fused_adamw_: (
    parameters: Tensor[],
    gradients: Tensor[],
    firstMoments: Tensor[],
    secondMoments: Tensor[],
    maxima: [],
    steps: Tensor[],
    rate: number,
    beta1: number,
    beta2: number,
    weightDecay: number,
    epsilon: number,
    amsgrad: false,
    maximise: false,
    gradientDivisor: Tensor | null,
  ) => [];
}
