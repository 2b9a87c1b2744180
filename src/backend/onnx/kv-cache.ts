// ONNX Runtime keeps no state between calls, so the KV cache is managed in JavaScript.
import { type HostArray, sizeOf } from "../ops.js";
import { timeAxis } from "../runner.js";

/** Positions added per growth. Empty ones cost attention time, and growing costs a copy. */
const GROWTH_STEP = 4;

/** Reuses buffers, since page faults on fresh memory cost several times the copy itself. */
class BufferPool {
  private readonly free: ArrayBuffer[] = [];
  private readonly inUse = new WeakSet<ArrayBufferLike>();

  /** The smallest free buffer that fits. If none does, one is dropped to bound the pool. */
  acquire(bytes: number): ArrayBuffer {
    const fitting = this.free.findIndex(({ byteLength }) => byteLength >= bytes);
    const [found] = this.free.splice(Math.max(0, fitting), 1);
    const buffer = fitting >= 0 ? found : new ArrayBuffer(2 ** Math.ceil(Math.log2(bytes + 1)));
    this.inUse.add(buffer);
    return buffer;
  }

  release(buffer: ArrayBufferLike): void {
    if (!this.inUse.delete(buffer)) return;
    this.free.push(buffer as ArrayBuffer);
    this.free.sort((a, b) => a.byteLength - b.byteLength);
  }
}

/** An array's layout as contiguous runs: one per (row, head), or one per row without heads. */
function runsOf({ shape }: HostArray): {
  axis: number;
  perRow: number;
  length: number;
  perPosition: number;
} {
  const axis = timeAxis(shape);
  const [perRow, length, perPosition] = [
    shape.slice(1, axis),
    shape.slice(axis),
    shape.slice(axis + 1),
  ].map(sizeOf);
  return { axis, perRow, length, perPosition };
}

/** Copies the given rows of `from` into `to`, starting at `position` on the time axis. */
function copyRuns(from: HostArray, rows: number[], to: HostArray, position: number): void {
  const [{ perRow, length, perPosition }, stride] = [runsOf(from), runsOf(to).length];
  let at = position * perPosition;
  for (const row of rows) {
    for (let run = row * perRow; run < (row + 1) * perRow; run++, at += stride)
      to.data.set(from.data.subarray(run * length, (run + 1) * length), at);
  }
}

/** Selects and extends the rows of arrays, in place where it can. */
export class KvCache {
  private readonly pool = new BufferPool();
  /** How many positions are in use, for arrays with spare capacity. */
  private readonly filled = new WeakMap<HostArray["data"], number>();

  /** As `Runner.selectRows`. */
  select(array: HostArray, rows: number[], later?: HostArray): HostArray {
    if (!later) return this.moved(array, rows);
    const { axis } = runsOf(array);
    const start = this.filled.get(array.data) ?? array.shape[axis];
    const end = start + later.shape[axis];
    const selected =
      end > array.shape[axis] ? this.grown(array, rows, end) : this.moved(array, rows);
    copyRuns(later, rows, selected, start);
    this.filled.set(selected.data, end);
    return selected;
  }

  release({ data }: HostArray): void {
    this.pool.release(data.buffer);
  }

  private moved(array: HostArray, rows: number[]): HostArray {
    const { data } = array;
    const shape = array.shape.with(0, rows.length);
    const size = sizeOf(shape.slice(1));
    const fits =
      data.byteOffset === 0 && sizeOf(shape) * data.BYTES_PER_ELEMENT <= data.buffer.byteLength;
    const inPlace = fits && rows.every((row) => row >= rows.length || rows[row] === row);
    const selected = this.like(array, shape, inPlace ? (data.buffer as ArrayBuffer) : undefined);
    for (const [slot, row] of rows.entries())
      if (!inPlace || row !== slot)
        selected.data.set(data.subarray(row * size, (row + 1) * size), slot * size);
    if (!inPlace) this.release(array);
    return selected;
  }

  private grown(array: HostArray, rows: number[], positions: number): HostArray {
    const shape = array.shape
      .with(0, rows.length)
      .with(runsOf(array).axis, Math.ceil(positions / GROWTH_STEP) * GROWTH_STEP);
    const selected = this.like(array, shape);
    selected.data.fill(0);
    copyRuns(array, rows, selected, 0);
    this.release(array);
    return selected;
  }

  private like({ data }: HostArray, shape: number[], buffer?: ArrayBuffer): HostArray {
    const Values = data instanceof Float32Array ? Float32Array : Int32Array;
    const size = sizeOf(shape);
    return {
      data: new Values(buffer ?? this.pool.acquire(size * Values.BYTES_PER_ELEMENT), 0, size),
      shape,
    };
  }
}
