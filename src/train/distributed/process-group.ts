import type { Tensor } from "../../backend/ops.js";
import type { TorchEngine } from "../../backend/torch/engine.js";
import { native } from "../../backend/torch/tensor.js";

/** The processes that train one model. Each must make the same calls, in the same order. */
export class ProcessGroup {
  private static joined: ProcessGroup | undefined;

  private constructor(
    private readonly engine: TorchEngine,
    readonly rank: number,
    readonly size: number,
  ) {}

  static alone(engine: TorchEngine): ProcessGroup {
    return new ProcessGroup(engine, 0, 1);
  }

  /** Waits for the other processes. The engine must have been opened with MPI. */
  static join(engine: TorchEngine, size: number): ProcessGroup {
    if (ProcessGroup.joined) return ProcessGroup.joined;
    const { addon } = engine.heap;
    // A failed rank must not wait for the others: its exit makes the launcher stop them.
    process.on("exit", (code) => code === 0 && addon.destroyProcessGroup());
    ProcessGroup.joined = new ProcessGroup(engine, addon.initProcessGroup(), size);
    return ProcessGroup.joined;
  }

  /** Rank 0 writes the run's files. */
  get isMain(): boolean {
    return this.rank === 0;
  }

  /** This rank's rows and their share of the batch. An empty shard gets row 0 at weight 0. */
  shardOf(rows: number): { start: number; end: number; share: number } {
    const [start, end] = [this.rank, this.rank + 1].map((rank) =>
      Math.floor((rank * rows) / this.size),
    );
    return start === end
      ? { start: 0, end: 1, share: 0 }
      : { start, end, share: (end - start) / rows };
  }

  /** Replaces each contiguous tensor by its mean over all ranks, weighted by `share`. */
  average(tensors: Tensor[], share: number): void {
    if (this.size === 1) return;
    const { heap } = this.engine;
    heap.call("_foreach_mul_.Scalar", tensors, share);
    for (const tensor of tensors) heap.addon.allReduce(native(tensor).handle);
  }

  /** The weighted sums of `values` over all ranks. Blocks until every rank has called. */
  allReduce(values: number[], weight: number = 1): number[] {
    if (this.size === 1) return values;
    return this.engine.scope(() => {
      const tensor = this.engine.ops.constant({
        data: Float32Array.from(values),
        shape: [values.length],
      });
      this.average([tensor], weight);
      return [...tensor.read().data];
    });
  }

  barrier(): void {
    this.allReduce([0]);
  }
}
