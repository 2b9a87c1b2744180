import type { HostArray } from "./ops.js";
import type { ParameterTree } from "./parameters.js";
import type { Tree } from "./tree.js";

export type Branches<Leaf> = Record<string, Tree<Leaf>>;

export interface CompiledGraph<Value> {
  run(inputs: Branches<Value>): Promise<Branches<Value>>;
}

/** The time axis of a cache tensor, [rows, length] or [rows, heads, length, width]. */
export function timeAxis(shape: number[]): number {
  return shape.length === 2 ? 1 : 2;
}

/** The engine interface for generation: runs graphs on values that persist between calls. */
export interface Runner<Value = unknown> {
  /** Where the model to be run declares its parameters. */
  readonly tree: ParameterTree;
  /** The caller must release the outputs. Every call must pass inputs of the same structure. */
  compile<Inputs extends Tree>(name: string, graph: (inputs: Inputs) => Tree): CompiledGraph<Value>;
  upload(values: HostArray): Value;
  download(value: Value): HostArray;
  /**
   * Consumes `value` and returns the given rows, which may repeat. The same rows of `later`
   * are appended along `timeAxis`, possibly followed by zeros as spare capacity.
   */
  selectRows(value: Value, rows: number[], later?: Value): Value;
  release(value: Value): void;
  dispose(): Promise<void>;
}

/** Decides when each run of a graph takes place. */
export type Schedule = <Result>(step: () => Promise<Result>) => Promise<Result>;

export function scheduled(runner: Runner, schedule: Schedule | undefined): Runner {
  if (!schedule) return runner;
  const compile = runner.compile.bind(runner);
  runner.compile = (name, graph) => {
    const compiled = compile(name, graph);
    return { run: (inputs) => schedule(() => compiled.run(inputs)) };
  };
  return runner;
}
