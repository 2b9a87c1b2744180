import type { HostArray } from "./ops.js";
import type { ParameterTree } from "./parameters.js";
import type { Tree } from "./tree.js";

export type Branches<Leaf> = Record<string, Tree<Leaf>>;

export interface CompiledGraph<Value> {
  run(inputs: Branches<Value>): Promise<Branches<Value>>;
}

/** What grows as a sentence does is [rows, length] or [rows, heads, length, width]. */
export function timeAxis(shape: number[]): number {
  return shape.length === 2 ? 1 : 2;
}

/** An engine, as generation sees it: it runs functions of tensors on values that it holds between calls. */
export interface Runner<Value = unknown> {
  /** Where the model to be run declares its parameters. */
  readonly tree: ParameterTree;
  /** The caller owns the outputs, and releases them. Every call passes inputs of one nesting. */
  compile<Inputs extends Tree>(name: string, graph: (inputs: Inputs) => Tree): CompiledGraph<Value>;
  upload(values: HostArray): Value;
  download(value: Value): HostArray;
  /**
   * Consumes a value, and gives these of its rows, which may repeat. The rows of `later` go on from them along
   * `timeAxis`, and zeros may follow those, as room for more.
   */
  selectRows(value: Value, rows: number[], later?: Value): Value;
  release(value: Value): void;
  dispose(): Promise<void>;
}
