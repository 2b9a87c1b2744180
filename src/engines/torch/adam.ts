import type { Tensor } from "../../tensor/ops.js";
import type { FloatWeight, Weights } from "../../tensor/weights.js";
import { PLAIN, type TorchEngine } from "./engine.js";
import { native, type TorchTensor } from "./tensor.js";

export interface AdamSettings {
  beta1: number;
  beta2: number;
  epsilon: number;
  weightDecay: number;
  /** The largest global norm of the gradients, or 0 for no limit. */
  clip: number;
}

/** A loss or gradient that is NaN or infinite. */
export class DivergenceError extends Error {}

const PARTS = ["first", "second", "steps"] as const;
type Moments = Record<(typeof PARTS)[number], TorchTensor>;

/** Fused Adam with decoupled weight decay. Each parameter counts its own steps, so any subset may move. */
export class Adam {
  private readonly moments = new Map<Tensor, Moments>();

  constructor(
    private readonly engine: TorchEngine,
    private readonly parameters: Map<string, Tensor>,
    private readonly settings: AdamSettings,
    saved?: Weights,
  ) {
    for (const [name, parameter] of parameters) {
      const part = (key: keyof Moments, shape: number[]): TorchTensor => {
        const values = saved?.get(`${name}.${key}`) as FloatWeight | undefined;
        return (values ? engine.ops.constant(values) : engine.ops.zeros(shape)).keep();
      };
      const { shape } = native(parameter);
      this.moments.set(parameter, {
        first: part("first", shape),
        second: part("second", shape),
        steps: part("steps", []),
      });
    }
  }

  /** Moves `parameters` down the gradient of `loss`, and returns its norm. `pool` may first alter it in place. */
  descend(loss: Tensor, parameters: Tensor[], rate: number, pool?: (gradients: Tensor[]) => void): number {
    const { engine } = this;
    const { heap } = engine;
    const { beta1, beta2, epsilon, weightDecay, clip } = this.settings;
    const found = engine.gradients(loss, parameters);
    return engine.inMode(PLAIN, () => {
      const moved = parameters.filter((_, index) => found[index]);
      // The fused kernel walks memory in order, so a transposed gradient would land on the wrong weights.
      const gradients = found.flatMap((gradient) => (gradient ? [heap.call("contiguous", gradient)] : []));
      pool?.(gradients);
      const norms = heap.call("stack", heap.call("_foreach_norm.Scalar", gradients));
      const norm = native(heap.call("linalg_vector_norm", norms)).item();
      if (!Number.isFinite(norm)) throw new DivergenceError(`the gradient became ${norm}`);
      const [first, second, steps] = PARTS.map((key) => moved.map((parameter) => this.momentsOf(parameter)[key]));
      const divisor =
        clip > 0 && norm > clip ? engine.ops.constant({ data: Float32Array.of(norm / clip), shape: [] }) : null;
      heap.call("_foreach_add_.Scalar", steps, 1);
      // biome-ignore format: the operator's schema reads better in groups
      heap.call("_fused_adamw_", moved, gradients, first, second, [], steps,
        rate, beta1, beta2, weightDecay, epsilon, false, false, divisor);
      return norm;
    });
  }

  state(): Weights {
    const entries = [...this.parameters].flatMap(([name, parameter]) =>
      PARTS.map((key) => [`${name}.${key}`, this.momentsOf(parameter)[key].read() as FloatWeight] as const),
    );
    return new Map(entries);
  }

  dispose(): void {
    for (const moments of this.moments.values()) for (const key of PARTS) moments[key].dispose();
  }

  private momentsOf(parameter: Tensor): Moments {
    const moments = this.moments.get(parameter);
    if (!moments) throw new Error("An objective updates a tensor that is not a parameter of its model.");
    return moments;
  }
}
