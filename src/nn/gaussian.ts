import type { Tensor } from "../backend/ops.js";
import type { ParameterTree } from "../backend/parameters.js";
import { Linear, type LinearOptions } from "./layers.js";

/** A diagonal Gaussian for each row. Both tensors are [rows, latent]. */
export type Gaussian = { mean: Tensor; logVariance: Tensor };

export class GaussianHead {
  private readonly mean: Linear;
  private readonly logVariance: Linear;

  constructor(tree: ParameterTree, inputs: number, latent: number, options?: LinearOptions) {
    this.mean = new Linear(tree.child("mean"), inputs, latent, options);
    this.logVariance = new Linear(tree.child("logVariance"), inputs, latent, options);
  }

  forward(input: Tensor): Gaussian {
    // KL is a small difference of large terms, too fine for bfloat16.
    return {
      mean: this.mean.forward(input).toFloat(),
      logVariance: this.logVariance.forward(input).toFloat(),
    };
  }
}

/** μ + σ ⊙ ε, for standard normal noise ε. */
export function sample({ mean, logVariance }: Gaussian, noise: Tensor): Tensor {
  return mean.add(logVariance.mul(0.5).exp().mul(noise));
}

/** KL(q‖p) for each row, summed over dimensions. Without `p`, against the standard normal. */
export function gaussianKl(q: Gaussian, p?: Gaussian): Tensor {
  const logRatio = p ? q.logVariance.sub(p.logVariance) : q.logVariance;
  const gap = p ? q.mean.sub(p.mean).div(p.logVariance.mul(0.5).exp()) : q.mean;
  return logRatio.exp().add(gap.mul(gap)).sub(logRatio).sub(1).sum(-1).mul(0.5);
}
