import type { Tensor } from "../backend/ops.js";
import type { ParameterTree } from "../backend/parameters.js";
import { Linear } from "./layers.js";

/**
 * Multi-head attention with one query for all rows, scaled by the whole width. States are never
 * projected: the query is multiplied by the key weights, and values are projected after mixing.
 */
export class AttentionPooling {
  private readonly query: Linear;
  private readonly key: Linear;
  private readonly value: Linear;
  private readonly output: Linear;
  /** [heads, width]: 1 at the columns that belong to a head. */
  private readonly headMask: Tensor;

  constructor(
    tree: ParameterTree,
    private readonly width: number,
    heads: number,
  ) {
    [this.query, this.key, this.value, this.output] = ["query", "key", "value", "output"].map(
      (name) => new Linear(tree.child(name), width, width, { bias: false }),
    );
    const headOf = (column: number): number => Math.floor((column * heads) / width);
    const data = new Float32Array(heads * width).map((_, at) =>
      Number(headOf(at % width) === Math.floor(at / width)),
    );
    this.headMask = tree.constant({ data, shape: [heads, width] });
  }

  /** query [1, 1, width], states [rows, length, width], bias [rows, 1, length] → [rows, width] */
  forward(query: Tensor, states: Tensor, bias: Tensor): Tensor {
    const probes = this.query
      .forward(query)
      .mul(this.headMask)
      .div(Math.sqrt(this.width))
      .matmul(this.key.weight);
    const scores = probes.matmul(states.permute([0, 2, 1])).add(bias);
    return this.output.forward(
      this.value.forward(scores.softmax().matmul(states)).mul(this.headMask).sum(1),
    );
  }
}
