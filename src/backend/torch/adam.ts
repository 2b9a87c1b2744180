import type { Tensor } from "../ops.js";
import type { FloatWeight, Weights } from "../weights.js";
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

/** Fused Adam with decoupled weight decay. Each parameter counts its own steps, so any subset may move. */
export class Adam {
  /** `PARTS` of each parameter that has moved. A frozen one takes no memory here. */
  private readonly moments = new Map<Tensor, TorchTensor[]>();

  constructor(
    private readonly engine: TorchEngine,
    private readonly parameters: Map<string, Tensor>,
    private readonly settings: AdamSettings,
    saved?: Weights,
  ) {
    for (const [name, parameter] of parameters) {
      const stored = PARTS.map((key) => saved?.get(`${name}.${key}`) as FloatWeight);
      if (stored[0])
        this.moments.set(
          parameter,
          stored.map((values) => engine.ops.constant(values).keep()),
        );
    }
  }

  /** Moves `parameters` down the gradient of `loss`, and returns its norm. `allReduce` may first alter it in place. */
  step(
    loss: Tensor,
    parameters: Tensor[],
    rate: number,
    allReduce?: (gradients: Tensor[]) => void,
  ): number {
    const { engine } = this;
    const { heap } = engine;
    const { beta1, beta2, epsilon, weightDecay, clip } = this.settings;
    const found = engine.gradients(loss, parameters);
    return engine.inMode(PLAIN, () => {
      const moved = parameters.filter((_, index) => found[index]);
      // The fused kernel walks memory in order, so a transposed gradient would land on the wrong weights.
      const gradients = found.flatMap((gradient) =>
        gradient ? [heap.call("contiguous", gradient)] : [],
      );
      allReduce?.(gradients);
      const norms = heap.call("stack", heap.call("_foreach_norm.Scalar", gradients));
      const norm = native(heap.call("linalg_vector_norm", norms)).item();
      if (!Number.isFinite(norm)) throw new DivergenceError(`the gradient became ${norm}`);
      const [first, second, steps] = PARTS.map((_, part) =>
        moved.map((one) => this.momentsOf(one)[part]),
      );
      const divisor =
        clip > 0 && norm > clip
          ? engine.ops.constant({ data: Float32Array.of(norm / clip), shape: [] })
          : null;
      heap.call("_foreach_add_.Scalar", steps, 1);
      // biome-ignore format: the operator's schema reads better in groups
      heap.call("_fused_adamw_", moved, gradients, first, second, [], steps,
        rate, beta1, beta2, weightDecay, epsilon, false, false, divisor);
      return norm;
    });
  }

  state(): Weights {
    const entries = [...this.parameters].flatMap(([name, parameter]) =>
      (this.moments.get(parameter) ?? []).map(
        (tensor, part) => [`${name}.${PARTS[part]}`, tensor.read() as FloatWeight] as const,
      ),
    );
    return new Map(entries);
  }

  dispose(): void {
    for (const tensor of [...this.moments.values()].flat()) tensor.dispose();
  }

  private momentsOf(parameter: Tensor): TorchTensor[] {
    const { shape } = native(parameter);
    const moments =
      this.moments.get(parameter) ??
      [shape, shape, []].map((own) => this.engine.ops.zeros(own).keep());
    this.moments.set(parameter, moments);
    return moments;
  }
}
