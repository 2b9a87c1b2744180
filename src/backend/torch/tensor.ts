import type { HostArray, Tensor } from "../ops.js";
import type { Addon, Handle } from "./addon.js";
import { type Aten, FLOAT32, INT64 } from "./aten.js";

/**
 * Calls into libtorch and owns the results. The garbage collector does not know a tensor's
 * size, so each tensor belongs to the innermost open scope, which frees it on exit.
 */
export class TensorHeap {
  private readonly operators = new Map<string, number>();
  private readonly scopes: TorchTensor[][] = [];

  constructor(readonly addon: Addon) {}

  call<Name extends keyof Aten>(
    name: Name,
    ...parameters: Parameters<Aten[Name]>
  ): ReturnType<Aten[Name]> {
    let operator = this.operators.get(name);
    if (operator === undefined) {
      const [base, overload = ""] = name.split(".");
      operator = this.addon.findOperator(`aten::${base}`, overload);
      this.operators.set(name, operator);
    }
    const result = this.addon.callOperator(operator, ...parameters.map(toNative));
    const tensors = Array.isArray(result)
      ? result.map((handle) => this.adopt(handle))
      : this.adopt(result);
    return tensors as unknown as ReturnType<Aten[Name]>;
  }

  adopt(handle: Handle): TorchTensor {
    const tensor = new TorchTensor(this, handle);
    this.scopes.at(-1)?.push(tensor);
    return tensor;
  }

  /** Runs synchronous work, then frees every tensor that it made and did not `keep`. */
  scope<Result>(work: () => Result): Result {
    const owned: TorchTensor[] = [];
    this.scopes.push(owned);
    try {
      return work();
    } finally {
      this.scopes.pop();
      for (const tensor of owned) if (!tensor.kept) tensor.dispose();
    }
  }
}

function toNative(value: unknown): unknown {
  if (value instanceof TorchTensor) return value.handle;
  return Array.isArray(value) ? value.map(toNative) : value;
}

/** Narrows a Tensor to a TorchTensor. Throws if it comes from another engine. */
export function native(tensor: Tensor): TorchTensor {
  if (tensor instanceof TorchTensor) return tensor;
  throw new TypeError("This tensor does not belong to libtorch.");
}

export class TorchTensor implements Tensor {
  kept = false;

  constructor(
    private readonly heap: TensorHeap,
    private held: Handle | undefined,
  ) {}

  get handle(): Handle {
    if (this.held === undefined) throw new Error("This tensor was freed when its scope ended.");
    return this.held;
  }

  get shape(): number[] {
    return this.heap.addon.shape(this.handle);
  }

  /** Lets the tensor outlive its scope. The caller must then dispose of it. */
  keep(): this {
    this.kept = true;
    return this;
  }

  dispose(): void {
    if (this.held !== undefined) this.heap.addon.release(this.held);
    this.held = undefined;
  }

  read(): HostArray {
    return { data: this.heap.addon.download(this.handle), shape: this.shape };
  }

  item(): number {
    const { data, shape } = this.read();
    if (data.length !== 1) throw new Error(`A tensor of shape [${shape}] is not one number.`);
    return data[0];
  }

  private binary(
    name: "add" | "sub" | "mul" | "div" | "gt" | "eq",
    other: Tensor | number,
  ): Tensor {
    if (typeof other === "number") return this.heap.call(`${name}.Scalar`, this, other);
    return this.heap.call(`${name}.Tensor`, this, other);
  }

  add(other: Tensor | number): Tensor {
    return this.binary("add", other);
  }
  sub(other: Tensor | number): Tensor {
    return this.binary("sub", other);
  }
  mul(other: Tensor | number): Tensor {
    return this.binary("mul", other);
  }
  div(other: Tensor | number): Tensor {
    return this.binary("div", other);
  }
  greaterThan(other: Tensor | number): Tensor {
    return this.binary("gt", other).toFloat();
  }
  equal(other: Tensor | number): Tensor {
    return this.binary("eq", other).toFloat();
  }
  neg(): Tensor {
    return this.heap.call("neg", this);
  }
  matmul(other: Tensor): Tensor {
    return this.heap.call("matmul", this, other);
  }
  abs(): Tensor {
    return this.heap.call("abs", this);
  }
  exp(): Tensor {
    return this.heap.call("exp", this);
  }
  gelu(approximation: "none" | "tanh"): Tensor {
    return this.heap.call("gelu", this, approximation);
  }
  relu(): Tensor {
    return this.heap.call("relu", this);
  }
  sigmoid(): Tensor {
    return this.heap.call("sigmoid", this);
  }
  tanh(): Tensor {
    return this.heap.call("tanh", this);
  }
  softmax(): Tensor {
    return this.heap.call("softmax.int", this, -1);
  }
  logSoftmax(): Tensor {
    return this.heap.call("log_softmax.int", this, -1);
  }
  sum(axis: number): Tensor {
    return this.heap.call("sum.dim_IntList", this, [axis]);
  }
  reshape(shape: number[]): Tensor {
    const present = this.shape;
    const sizes = shape.map((size, axis) => (size === 0 ? present[axis] : size));
    return this.heap.call("reshape", this, sizes);
  }
  permute(axes: number[]): Tensor {
    return this.heap.call("permute", this, axes);
  }
  unsqueeze(axis: number): Tensor {
    return this.heap.call("unsqueeze", this, axis);
  }
  squeeze(axis: number): Tensor {
    return this.heap.call("squeeze.dim", this, axis);
  }
  slice(axis: number, start: number, end?: number): Tensor {
    return this.heap.call("slice.Tensor", this, axis, start, end ?? null);
  }
  split(parts: number): Tensor[] {
    return this.heap.call("chunk", this, parts, -1);
  }
  broadcast(other: Tensor): Tensor {
    return this.heap.call("broadcast_tensors", [this, other])[0];
  }
  zerosLike(): Tensor {
    return this.heap.call("zeros_like", this);
  }
  toFloat(): Tensor {
    return this.heap.call("to.dtype", this, FLOAT32);
  }
  toInteger(): Tensor {
    return this.heap.call("to.dtype", this, INT64);
  }
}
