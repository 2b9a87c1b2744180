import type { Ops, Tensor } from "../backend/ops.js";
import { filled, type ParameterTree, uniform } from "../backend/parameters.js";
import type { FloatWeight } from "../backend/weights.js";

/** For a matrix whose root mean square is 0.5, as is typical of T5, it is an α / rank of 2. */
const ADAPTER_GAIN = 4;

/**
 * LoRA (Hu et al., 2022): adds gain · scale · up · down to a frozen matrix. `scale` is that
 * matrix's root mean square, so that T5's small and large matrices learn at one relative rate.
 */
export class LowRankAdapter {
  private readonly scale: Tensor;
  private readonly down: Tensor;
  private readonly up: Tensor;
  private readonly ops: Ops;

  constructor(tree: ParameterTree, inputs: number, outputs: number, rank: number) {
    this.ops = tree.ops;
    this.scale = tree.add("scale", [1], filled(1));
    this.down = tree.add("down", [rank, inputs], uniform(1 / Math.sqrt(inputs)));
    this.up = tree.add("up", [outputs, rank], filled(0));
  }

  forward(input: Tensor): Tensor {
    const { ops, scale, down, up } = this;
    return ops.linear(ops.linear(input, down).mul(scale.mul(ADAPTER_GAIN)), up);
  }
}

/** The matrix that gives what `weight` and its adapter give together. */
export function mergeAdapter(
  weight: FloatWeight,
  { scale, down, up }: Record<"scale" | "down" | "up", FloatWeight>,
): FloatWeight {
  const [outputs, inputs] = weight.shape;
  const [rank] = down.shape;
  const data = weight.data.slice();
  for (let row = 0; row < outputs; row++) {
    const merged = data.subarray(row * inputs, (row + 1) * inputs);
    for (let part = 0; part < rank; part++) {
      const factor = ADAPTER_GAIN * scale.data[0] * up.data[row * rank + part];
      const direction = down.data.subarray(part * inputs, (part + 1) * inputs);
      for (let column = 0; column < inputs; column++) merged[column] += factor * direction[column];
    }
  }
  return { data, shape: weight.shape };
}

export function isAdapterParameter(name: string): boolean {
  return name.includes(".adapter.");
}

/** The name of the matrix to which an adapter's parameter belongs. */
export function adaptedBy(name: string): string {
  return name.replace(/\.adapter\.\w+$/, ".weight");
}

export function rootMeanSquare({ data }: FloatWeight): number {
  let squares = 0;
  for (let at = 0; at < data.length; at++) squares += data[at] * data[at];
  return Math.sqrt(squares / data.length);
}
