import {
  type HostArray,
  type LstmWeights,
  type Ops,
  RMS_NORM_EPSILON,
  type Tensor,
} from "../ops.js";
import { isQuantised, type Weight } from "../weights.js";
import { constant, GraphNode, indices, recorded } from "./node.js";

/** Integers, and the scale of each of their rows. */
interface Quantised {
  levels: GraphNode;
  scales: GraphNode;
}

interface Matrix extends Quantised {
  columns?: { means: GraphNode; deviations: GraphNode };
}

/** Undoes the standardising of a matrix's columns in some of its rows. */
function restored(rows: Tensor, { columns }: Matrix): Tensor {
  return columns ? rows.mul(columns.deviations).add(columns.means) : rows;
}

/** The step between the levels of a row whose largest value is 1. */
const LEVEL = constant(Float32Array.of(1 / 127), []);
const ZERO_POINT = constant(Uint8Array.of(128), []);

/** Ops that build an ONNX graph. Products with a quantised matrix are done in integers. */
export class Recorder implements Ops {
  private readonly matrices = new WeakMap<Tensor, Matrix>();
  private readonly activations = new WeakMap<Tensor, Quantised>();
  private readonly zeros = new WeakSet<Tensor>();

  parameter(weight: Weight): Tensor {
    const levels = constant(weight.data, weight.shape);
    if (weight.data.every((value) => value === 0)) this.zeros.add(levels);
    if (!isQuantised(weight)) return levels;
    const vector = (values: Float32Array): GraphNode => constant(values, [values.length]);
    const { columns } = weight;
    const matrix = {
      levels,
      scales: vector(weight.scales),
      columns: columns && { means: vector(columns.means), deviations: vector(columns.deviations) },
    };
    // The floats enter a graph only if something other than `linear` or `embedding` reads them.
    const floats = restored(levels.toFloat().mul(matrix.scales.unsqueeze(1)), matrix);
    this.matrices.set(floats, matrix);
    return floats;
  }

  constant({ data, shape }: HostArray): Tensor {
    return constant(data, shape);
  }

  concat([first, ...rest]: Tensor[], axis: number): GraphNode {
    return recorded(first).apply("Concat", rest, { axis });
  }

  stack(tensors: Tensor[], axis: number): Tensor {
    const slices = tensors.map((tensor) => tensor.unsqueeze(axis));
    return this.concat(slices, axis);
  }

  linear(input: Tensor, weight: Tensor, bias?: Tensor): Tensor {
    const matrix = this.matrices.get(weight);
    const product = matrix
      ? this.integerProduct(recorded(input), matrix)
      : input.matmul(weight.permute([1, 0]));
    return bias && !this.zeros.has(bias) ? product.add(bias) : product;
  }

  embedding(table: Tensor, ids: Tensor): Tensor {
    const matrix = this.matrices.get(table);
    if (!matrix) return recorded(table).apply("Gather", [ids]);
    const levels = matrix.levels.apply("Gather", [ids]).toFloat();
    return restored(levels.mul(matrix.scales.apply("Gather", [ids]).unsqueeze(-1)), matrix);
  }

  layerNorm(input: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor {
    return recorded(input).apply("LayerNormalization", [gain, bias], {
      epsilon: { float: epsilon },
    });
  }

  rmsNorm(input: Tensor, gain: Tensor): Tensor {
    return recorded(input).apply("SimplifiedLayerNormalization", [gain], {
      epsilon: { float: RMS_NORM_EPSILON },
    });
  }

  topK(input: Tensor, count: Tensor): { values: Tensor; indices: Tensor } {
    const values = recorded(input).apply("TopK", [recorded(count).cast("int64")]);
    return {
      values,
      indices: new GraphNode("int64", { kind: "second", first: values }).toInteger(),
    };
  }

  log(tensor: Tensor): Tensor {
    return recorded(tensor).apply("Log");
  }

  gather(values: Tensor, ids: Tensor): Tensor {
    return recorded(values).apply("GatherElements", [ids], { axis: -1 });
  }

  scatter(values: Tensor, ids: Tensor, replacements: Tensor): Tensor {
    return recorded(values).apply("ScatterElements", [ids, replacements], { axis: -1 });
  }

  positions(tokens: Tensor): Tensor {
    const length = recorded(tokens)
      .apply("Shape", [], { start: 1, end: 2 }, "int64")
      .squeeze(0)
      .cast("int32");
    const scalar = (value: number): GraphNode => constant(Int32Array.of(value), []);
    return scalar(0)
      .apply("Range", [length, scalar(1)])
      .unsqueeze(0);
  }

  lstm(input: Tensor, { width, ...weights }: LstmWeights, start?: Tensor): Tensor {
    // ONNX stacks the gates as input, output, forget, cell, and has a second bias.
    const reordered = (gates: Tensor): Tensor =>
      this.concat(
        [0, 3, 1, 2].map((gate) => gates.slice(0, gate * width, (gate + 1) * width)),
        0,
      ).unsqueeze(0);
    const biases = this.concat(
      [reordered(weights.bias), constant(new Float32Array(4 * width), [1, 4 * width])],
      1,
    );
    // The initial state comes after sequence_lens in the inputs, so pass full lengths.
    const lengths = input.slice(2, 0, 1).squeeze(2).zerosLike().add(1).sum(1).toInteger();
    const operands = [reordered(weights.input), reordered(weights.hidden), biases];
    const states = recorded(input)
      .permute([1, 0, 2])
      .apply("LSTM", start ? [...operands, lengths, start.unsqueeze(0)] : operands, {
        hidden_size: width,
      });
    return states.squeeze(1).permute([1, 0, 2]);
  }

  reverse(input: Tensor, lengths: Tensor): Tensor {
    return recorded(input).apply("ReverseSequence", [recorded(lengths).cast("int64")], {
      batch_axis: 0,
      time_axis: 1,
    });
  }

  private integerProduct(input: GraphNode, { columns, ...matrix }: Matrix): Tensor {
    if (columns) {
      const product = this.integerProduct(recorded(input.mul(columns.deviations)), matrix);
      return product.add(input.mul(columns.means).sum(-1).unsqueeze(-1));
    }
    const { levels, scales } = this.activations.get(input) ?? this.quantiseRows(input);
    const operands = [matrix.levels.permute([1, 0]), LEVEL, matrix.scales, ZERO_POINT];
    return levels.apply("com.microsoft:MatMulIntegerToFloat", operands, {}, "float32").mul(scales);
  }

  /** One scale per row: ONNX Runtime's per-tensor scale would make a row depend on its batch. */
  private quantiseRows(input: GraphNode): Quantised {
    const scales = input.abs().apply("ReduceMax", [indices(-1)]);
    // A row of zeros gets arbitrary levels, which its scale of 0 cancels.
    const quantised = {
      levels: input.div(scales).apply("QuantizeLinear", [LEVEL, ZERO_POINT], {}, "uint8"),
      scales,
    };
    this.activations.set(input, quantised);
    return quantised;
  }
}
