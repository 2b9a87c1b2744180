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

const STATE_KEYS = ["first", "second", "steps"] as const;

/** Fused AdamW. Each parameter has its own step count, so any subset can be updated. */
export class Adam {
  /** The `STATE_KEYS` tensors of each parameter updated so far. Frozen ones take no memory. */
  private readonly moments = new Map<Tensor, TorchTensor[]>();

  constructor(
    private readonly engine: TorchEngine,
    private readonly parameters: Map<string, Tensor>,
    private readonly settings: AdamSettings,
    saved?: Weights,
  ) {
    for (const [name, parameter] of parameters) {
      const stored = STATE_KEYS.map((key) => saved?.get(`${name}.${key}`) as FloatWeight);
      if (stored[0])
        this.moments.set(
          parameter,
          stored.map((values) => engine.ops.constant(values).keep()),
        );
    }
  }

  /** Updates `parameters`; returns the gradient norm. `allReduce` edits gradients in place. */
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
      const updated = parameters.filter((_, index) => found[index]);
      // The fused kernel ignores strides, so gradients must be contiguous.
      const gradients = found.flatMap((gradient) =>
        gradient ? [heap.call("contiguous", gradient)] : [],
      );
      allReduce?.(gradients);
      const norms = heap.call("stack", heap.call("_foreach_norm.Scalar", gradients));
      const norm = native(heap.call("linalg_vector_norm", norms)).item();
      if (!Number.isFinite(norm)) throw new DivergenceError(`the gradient became ${norm}`);
      const [first, second, steps] = STATE_KEYS.map((_, index) =>
        updated.map((one) => this.momentsOf(one)[index]),
      );
      const divisor =
        clip > 0 && norm > clip
          ? engine.ops.constant({ data: Float32Array.of(norm / clip), shape: [] })
          : null;
      heap.call("_foreach_add_.Scalar", steps, 1);
      // biome-ignore format: the operator's schema reads better in groups
      heap.call("_fused_adamw_", updated, gradients, first, second, [], steps,
        rate, beta1, beta2, weightDecay, epsilon, false, false, divisor);
      return norm;
    });
  }

  state(): Weights {
    const entries = [...this.parameters].flatMap(([name, parameter]) =>
      (this.moments.get(parameter) ?? []).map(
        (tensor, index) => [`${name}.${STATE_KEYS[index]}`, tensor.read() as FloatWeight] as const,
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
