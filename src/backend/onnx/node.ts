import type { Tensor } from "../ops.js";

export type ElementType = "float32" | "int32" | "int64" | "int8" | "uint8" | "bool";
export type Values = Float32Array | Int32Array | BigInt64Array | Int8Array | Uint8Array;

/** A whole number or a list of them is an integer attribute, and `{ float }` a real one. */
export type Attributes = Record<string, number | number[] | { float: number }>;

export type Origin =
  | { kind: "input"; name: string; rank: number }
  | { kind: "constant"; data: Values; shape: number[] }
  | { kind: "operator"; operator: string; inputs: GraphNode[]; attributes: Attributes }
  /** The other output of an operator that has two. */
  | { kind: "second"; first: GraphNode };

/** ONNX's codes for element types. */
export const TYPE_CODES: Record<ElementType, number> = {
  float32: 1,
  uint8: 2,
  int8: 3,
  int32: 6,
  int64: 7,
  bool: 9,
};

const LARGEST_INDEX = 2 ** 31 - 1;

export function constant(data: Values, shape: number[]): GraphNode {
  const type = data.constructor.name.replace(/^Big|Array$/g, "").toLowerCase() as ElementType;
  return new GraphNode(type, { kind: "constant", data, shape });
}

/** A list of sizes or axes. */
export function indices(...values: number[]): GraphNode {
  return constant(BigInt64Array.from(values, BigInt), [values.length]);
}

/** Narrows a Tensor to a GraphNode. Throws if it comes from another engine. */
export function recorded(tensor: Tensor): GraphNode {
  if (tensor instanceof GraphNode) return tensor;
  throw new TypeError("This tensor does not belong to the recorder.");
}

/** A symbolic tensor: it records how it is computed. A graph is all that its outputs depend on. */
export class GraphNode implements Tensor {
  constructor(
    readonly type: ElementType,
    readonly origin: Origin,
  ) {}

  /** Applies an ONNX operator with this as first input. Other domains use `domain:Operator`. */
  apply(
    operator: string,
    others: Tensor[] = [],
    attributes: Attributes = {},
    type: ElementType = this.type,
  ): GraphNode {
    return new GraphNode(type, {
      kind: "operator",
      operator,
      inputs: [this, ...others.map(recorded)],
      attributes,
    });
  }

  cast(type: ElementType): GraphNode {
    return type === this.type ? this : this.apply("Cast", [], { to: TYPE_CODES[type] }, type);
  }

  /** A number becomes a scalar of this tensor's type. */
  operand(other: Tensor | number): Tensor {
    if (typeof other !== "number") return other;
    return constant(this.type === "int32" ? Int32Array.of(other) : Float32Array.of(other), []);
  }

  add(other: Tensor | number): GraphNode {
    return this.apply("Add", [this.operand(other)]);
  }
  sub(other: Tensor | number): GraphNode {
    return this.apply("Sub", [this.operand(other)]);
  }
  mul(other: Tensor | number): GraphNode {
    return this.apply("Mul", [this.operand(other)]);
  }
  div(other: Tensor | number): GraphNode {
    return this.apply("Div", [this.operand(other)]);
  }
  greaterThan(other: Tensor | number): GraphNode {
    return this.apply("Greater", [this.operand(other)], {}, "bool").toFloat();
  }
  equal(other: Tensor | number): GraphNode {
    return this.apply("Equal", [this.operand(other)], {}, "bool").toFloat();
  }
  neg(): GraphNode {
    return this.apply("Neg");
  }
  matmul(other: Tensor): GraphNode {
    return this.apply("MatMul", [other]);
  }
  abs(): GraphNode {
    return this.apply("Abs");
  }
  exp(): GraphNode {
    return this.apply("Exp");
  }
  gelu(approximation: "none" | "tanh"): GraphNode {
    return this.apply(approximation === "tanh" ? "com.microsoft:FastGelu" : "com.microsoft:Gelu");
  }
  relu(): GraphNode {
    return this.apply("Relu");
  }
  sigmoid(): GraphNode {
    return this.apply("Sigmoid");
  }
  tanh(): GraphNode {
    return this.apply("Tanh");
  }
  softmax(): GraphNode {
    return this.apply("Softmax");
  }
  logSoftmax(): GraphNode {
    return this.apply("LogSoftmax");
  }
  sum(axis: number): GraphNode {
    return this.apply("ReduceSum", [indices(axis)], { keepdims: 0 });
  }
  reshape(shape: number[]): GraphNode {
    return this.apply("Reshape", [indices(...shape)]);
  }
  permute(axes: number[]): GraphNode {
    return this.apply("Transpose", [], { perm: axes });
  }
  unsqueeze(axis: number): GraphNode {
    return this.apply("Unsqueeze", [indices(axis)]);
  }
  squeeze(axis: number): GraphNode {
    return this.apply("Squeeze", [indices(axis)]);
  }
  slice(axis: number, start: number, end: number = LARGEST_INDEX): GraphNode {
    return this.apply("Slice", [indices(start), indices(end), indices(axis)]);
  }
  split(parts: number): GraphNode[] {
    const size = this.apply("Shape", [], { start: -1 }, "int64").div(indices(parts));
    const bound = (part: number): GraphNode => size.mul(indices(part));
    return Array.from({ length: parts }, (_, part) =>
      this.apply("Slice", [bound(part), bound(part + 1), indices(-1)]),
    );
  }
  broadcast(other: Tensor): GraphNode {
    return this.apply("Expand", [recorded(other).apply("Shape", [], {}, "int64")]);
  }
  zerosLike(): GraphNode {
    return this.apply("Shape", [], {}, "int64")
      .apply("ConstantOfShape", [], {}, "float32")
      .cast(this.type);
  }
  toFloat(): GraphNode {
    return this.cast("float32");
  }
  toInteger(): GraphNode {
    return this.cast("int32");
  }
}
