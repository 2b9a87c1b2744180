import type { HostArray } from "./ops.js";
import type { Branches, CompiledGraph, Runner } from "./runner.js";
import { leavesOf, mapTree, type Tree } from "./tree.js";

/** Runner operations applied to whole trees of values. */
export class Values<Value> {
  constructor(private readonly runner: Runner<Value>) {}

  /** Runs a graph on `fresh` arrays, uploaded for this call only, and on `held` values. */
  async run(
    graph: CompiledGraph<Value>,
    fresh: Record<string, HostArray | Record<string, HostArray>>,
    held: Branches<Value> = {},
  ): Promise<Branches<Value>> {
    const upload = (branch: HostArray | Record<string, HostArray>): Tree<Value> =>
      Array.isArray(branch.shape)
        ? this.runner.upload(branch as HostArray)
        : Object.fromEntries(Object.entries(branch).map(([name, array]) => [name, upload(array)]));
    const uploaded = Object.fromEntries(
      Object.entries(fresh).map(([name, branch]) => [name, upload(branch)]),
    );
    try {
      return await graph.run({ ...held, ...uploaded });
    } finally {
      this.release(uploaded);
    }
  }

  /** Selects rows of `values` and appends `later` along the time axis. Consumes both. */
  select(values: Tree<Value>, rows: number[], later?: Tree<Value>): Tree<Value> {
    const additions = later && leavesOf(later);
    return mapTree(values, (value: Value, path) => {
      const addition = additions?.get(path);
      const selected = this.runner.selectRows(value, rows, addition);
      if (addition) this.release(addition);
      return selected;
    });
  }

  /** Downloads a single value and releases it. */
  take(value: Tree<Value>): HostArray {
    const array = this.runner.download(value as Value);
    this.release(value);
    return array;
  }

  release(values: Tree<Value>): void {
    for (const value of leavesOf(values).values()) this.runner.release(value);
  }
}
