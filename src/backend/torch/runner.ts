import { type HostArray, sizeOf, type Tensor } from "../ops.js";
import { type ParameterSpec, ParameterTree } from "../parameters.js";
import { Random } from "../random.js";
import { type Branches, type CompiledGraph, type Runner, timeAxis } from "../runner.js";
import { mapTree, type Tree } from "../tree.js";
import { dequantise, type FloatWeight, type Weights, weightFor } from "../weights.js";
import { PLAIN, type TorchEngine } from "./engine.js";
import { native, type TorchTensor } from "./tensor.js";

export type WeightSource = (spec: ParameterSpec) => FloatWeight;

/** Seeds each parameter by its name, so a module is initialised identically in every model. */
export function freshWeights(seed: number): WeightSource {
  return ({ name, shape, initialiser }) => {
    const random = new Random(seed, name);
    return { data: new Float32Array(sizeOf(shape)).map(() => initialiser(random)), shape };
  };
}

export function storedWeights(weights: Weights): WeightSource {
  return (spec) => dequantise(weightFor(weights, spec));
}

/** One model's parameters on libtorch. Its graphs run eagerly, in float32. */
export class TorchRunner implements Runner<TorchTensor> {
  readonly tree: ParameterTree;

  constructor(
    readonly engine: TorchEngine,
    source: WeightSource,
  ) {
    this.tree = new ParameterTree(engine.ops, (spec) =>
      engine.trainable(this.upload(source(spec))),
    );
  }

  compile<Inputs extends Tree>(
    _name: string,
    graph: (inputs: Inputs) => Tree,
  ): CompiledGraph<TorchTensor> {
    const { engine } = this;
    // A handle of its own for each output, since a graph may return an input or one tensor twice.
    const own = (output: Tensor): TorchTensor => native(engine.ops.detach(output)).keep();
    const outputsOf = (inputs: Tree): Tree<TorchTensor> =>
      engine.inMode(PLAIN, () => mapTree(graph(inputs as Inputs), own));
    return {
      run: async (inputs) => engine.scope(() => outputsOf(inputs)) as Branches<TorchTensor>,
    };
  }

  upload(values: HostArray): TorchTensor {
    return this.engine.ops.constant(values).keep();
  }

  download(value: TorchTensor): HostArray {
    return value.read();
  }

  selectRows(value: TorchTensor, rows: number[], later?: TorchTensor): TorchTensor {
    const { heap, ops } = this.engine;
    const selected = heap.scope(() => {
      const indices = ops.constant({ data: Int32Array.from(rows), shape: [rows.length] });
      const whole = later ? ops.concat([value, later], timeAxis(value.shape)) : value;
      return native(heap.call("index_select", whole, 0, indices)).keep();
    });
    value.dispose();
    return selected;
  }

  release(value: TorchTensor): void {
    value.dispose();
  }

  weights(wanted: (name: string) => boolean = () => true): Weights {
    const named = [...this.tree.named()].filter(([name]) => wanted(name));
    return new Map(named.map(([name, tensor]) => [name, native(tensor).read() as FloatWeight]));
  }

  /** Replaces the values of the parameters in place. */
  assign(source: (name: string) => FloatWeight | undefined): void {
    const { heap, ops } = this.engine;
    for (const [name, tensor] of this.tree.named()) {
      const values = source(name);
      if (values) heap.scope(() => heap.call("copy_", tensor, ops.constant(values)));
    }
  }

  async dispose(): Promise<void> {
    for (const tensor of [...this.tree.tensors(), ...this.tree.constants]) native(tensor).dispose();
  }
}
