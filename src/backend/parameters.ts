import type { HostArray, Ops, Tensor } from "./ops.js";
import type { Random } from "./random.js";

/** Draws one starting value of a parameter. */
export type Initialiser = (random: Random) => number;

export const filled =
  (value: number): Initialiser =>
  () =>
    value;
export const normal =
  (deviation: number): Initialiser =>
  (random) =>
    deviation * random.normal();
export const uniform =
  (bound: number): Initialiser =>
  (random) =>
    bound * (2 * random.uniform() - 1);

export interface ParameterSpec {
  name: string;
  shape: number[];
  initialiser: Initialiser;
}

/** Where a layer declares its parameters. The engine initialises, loads or records them. */
export class ParameterTree {
  constructor(
    readonly ops: Ops,
    private readonly provide: (spec: ParameterSpec) => Tensor,
    private readonly prefix: string = "",
    private readonly declared: Map<string, Tensor> = new Map(),
    readonly constants: Tensor[] = [],
    /** Above 0, each linear layer at or below this node gets a low-rank adapter. */
    readonly adapterRank: number = 0,
  ) {}

  child(name: string | number, adapterRank: number = this.adapterRank): ParameterTree {
    return new ParameterTree(
      this.ops,
      this.provide,
      `${this.prefix}${name}.`,
      this.declared,
      this.constants,
      adapterRank,
    );
  }

  /** Values that live as long as the model, but are neither trained nor saved. */
  constant(values: HostArray): Tensor {
    const tensor = this.ops.constant(values);
    this.constants.push(tensor);
    return tensor;
  }

  add(localName: string, shape: number[], initialiser: Initialiser): Tensor {
    const name = this.prefix + localName;
    if (this.declared.has(name)) throw new Error(`The parameter ${name} is declared twice.`);
    const tensor = this.provide({ name, shape, initialiser });
    this.declared.set(name, tensor);
    return tensor;
  }

  /** Every parameter at or below this node, by its full name. */
  named(): Map<string, Tensor> {
    return new Map([...this.declared].filter(([name]) => name.startsWith(this.prefix)));
  }

  tensors(): Tensor[] {
    return [...this.named().values()];
  }
}
