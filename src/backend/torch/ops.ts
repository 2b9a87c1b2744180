import {
  type Dropout,
  type HostArray,
  type LstmWeights,
  type Noise,
  noDropout,
  RMS_NORM_EPSILON,
  sizeOf,
  type Tensor,
  type TrainingOps,
} from "../ops.js";
import type { Device } from "./addon.js";
import { FLOAT32, INT64, NO_REDUCTION } from "./aten.js";
import { native, type TensorHeap, type TorchTensor } from "./tensor.js";

export class TorchOps implements TrainingOps {
  constructor(
    private readonly heap: TensorHeap,
    private readonly device: Device,
    private readonly withoutAutocast: (work: () => Tensor) => Tensor,
  ) {}

  constant({ data, shape }: HostArray): TorchTensor {
    return this.heap.adopt(this.heap.addon.upload(data, shape, this.device));
  }

  zeros(shape: number[]): TorchTensor {
    return native(this.heap.call("zeros", shape, FLOAT32, null, this.device));
  }

  concat(tensors: Tensor[], axis: number): Tensor {
    return this.heap.call("cat", tensors, axis);
  }

  stack(tensors: Tensor[], axis: number): Tensor {
    return this.heap.call("stack", tensors, axis);
  }

  linear(input: Tensor, weight: Tensor, bias?: Tensor): Tensor {
    return this.heap.call("linear", input, weight, bias ?? null);
  }

  embedding(table: Tensor, ids: Tensor): Tensor {
    return this.heap.call("embedding", table, ids);
  }

  layerNorm(input: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor {
    return this.heap.call("layer_norm", input, this.shape(gain), gain, bias, epsilon);
  }

  rmsNorm(input: Tensor, gain: Tensor): Tensor {
    return this.heap.call("rms_norm", input, this.shape(gain), gain, RMS_NORM_EPSILON);
  }

  topK(input: Tensor, count: Tensor): { values: Tensor; indices: Tensor } {
    const [values, indices] = this.heap.call("topk", input, native(count).item());
    return { values, indices };
  }

  positions(tokens: Tensor): Tensor {
    return this.heap.call("arange", this.shape(tokens)[1], INT64, null, this.device).unsqueeze(0);
  }

  lstm(input: Tensor, { width, ...weights }: LstmWeights, start?: Tensor): Tensor {
    const [rows, , inputWidth] = this.shape(input);
    const shapes = String(
      [weights.input, weights.hidden, weights.bias].map((weight) => this.shape(weight)),
    );
    // oneDNN's kernel does not check these shapes, and would read out of bounds on a mismatch.
    if (shapes !== String([4 * width, inputWidth, 4 * width, width, 4 * width])) {
      throw new Error(
        `An LSTM's weights do not fit its width ${width} ` +
          `and an input of shape [${this.shape(input)}].`,
      );
    }
    const state = this.zeros([1, rows, width]);
    const hidden = start ? state.add(start) : state;
    // libtorch's second bias is redundant, so it is zero.
    const all = [weights.input, weights.hidden, weights.bias, this.zeros([4 * width])];
    const run = (steps: Tensor, parameters: Tensor[]): Tensor =>
      this.heap.call(
        "lstm.input",
        steps,
        [hidden, state],
        parameters,
        true,
        1,
        0,
        true,
        false,
        true,
      )[0];
    if (this.device === "cpu") return run(input, all);
    // cuDNN wants its weights in one buffer, and autocast would run it in float16 whatever is asked.
    return this.withoutAutocast(() =>
      run(this.heap.call("to.dtype", input, FLOAT32), this.flattened(all)),
    );
  }

  /** The same values, as consecutive views of one buffer. */
  private flattened(tensors: Tensor[]): Tensor[] {
    const buffer = this.concat(
      tensors.map((tensor) => tensor.reshape([-1])),
      0,
    );
    let end = 0;
    return tensors.map((tensor) => {
      const [start, shape] = [end, this.shape(tensor)];
      end += sizeOf(shape);
      return buffer.slice(0, start, end).reshape(shape);
    });
  }

  reverse(input: Tensor, lengths: Tensor): Tensor {
    const { heap } = this;
    const steps = this.positions(input); // [1, length]
    const ends = lengths.toInteger().unsqueeze(1); // [rows, 1]
    const order = heap.call(
      "where.self",
      heap.call("gt.Tensor", ends, steps),
      ends.sub(steps).sub(1),
      steps,
    );
    return heap.call("gather", input, 1, order.unsqueeze(2).broadcast(input));
  }

  shape(tensor: Tensor): number[] {
    return native(tensor).shape;
  }

  detach(tensor: Tensor): Tensor {
    return this.heap.call("detach", tensor);
  }

  mean(tensor: Tensor): Tensor {
    return this.heap.call("mean", tensor);
  }

  clamp(tensor: Tensor, min: number, max?: number): Tensor {
    return this.heap.call("clamp", tensor, min, max ?? null);
  }

  log(tensor: Tensor): Tensor {
    return this.heap.call("log", tensor);
  }

  scatter(values: Tensor, ids: Tensor, replacements: Tensor): Tensor {
    return this.heap.call("scatter.src", values, -1, ids, replacements);
  }

  gather(values: Tensor, ids: Tensor): Tensor {
    return this.heap.call("gather", values, -1, ids);
  }

  argmax(tensor: Tensor): Tensor {
    return this.heap.call("argmax", tensor, -1);
  }

  unbind(tensor: Tensor): Tensor[] {
    return this.heap.call("unbind.int", tensor, 1);
  }

  rollRows(tensor: Tensor): Tensor {
    return this.heap.call("roll", tensor, [1], [0]);
  }

  binaryCrossEntropy(logits: Tensor, targets: Tensor): Tensor {
    return this.heap.call(
      "binary_cross_entropy_with_logits",
      logits,
      targets,
      null,
      null,
      NO_REDUCTION,
    );
  }

  crossEntropy(logits: Tensor, targets: Tensor): Tensor {
    // libtorch's own loss would first widen all the logits to float32, the largest copy of a step.
    return this.heap
      .call("gather", logits.logSoftmax(), -1, targets.unsqueeze(-1))
      .squeeze(-1)
      .toFloat()
      .neg();
  }
}

/** Draws from the device's generator, which the engine has just seeded. */
export class TorchNoise implements Noise {
  constructor(
    private readonly heap: TensorHeap,
    private readonly device: Device,
    private readonly withDropout: boolean,
  ) {}

  normal(shape: number[]): Tensor {
    return this.heap.call("randn", shape, FLOAT32, null, this.device);
  }

  uniform(shape: number[]): Tensor {
    return this.heap.call("rand", shape, FLOAT32, null, this.device);
  }

  gumbel(shape: number[]): Tensor {
    // In place, since each copy would be as large as the logits and live as long as the step.
    const negativeLog = (input: Tensor): Tensor =>
      this.heap.call("neg_", this.heap.call("log_", input));
    return negativeLog(negativeLog(this.heap.call("clamp_min_", this.uniform(shape), 1e-20)));
  }

  dropout(rate: number): Dropout {
    return rate > 0 && this.withDropout
      ? (input) => this.heap.call("dropout", input, rate, true)
      : noDropout;
  }
}
