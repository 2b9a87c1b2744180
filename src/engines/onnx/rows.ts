// ONNX Runtime keeps no state between calls, so a decoder's cache lives, and is rearranged, in JavaScript.
import { type HostArray, sizeOf } from "../../tensor/ops.js";
import { timeAxis } from "../../tensor/runner.js";

/** Lends buffers again, since faulting in fresh pages costs several times the copy that fills them. */
export class BufferPool {
  private readonly free: ArrayBuffer[] = [];
  private readonly lent = new WeakSet<ArrayBufferLike>();

  /** The smallest that will do. If none will, one is replaced, so that the pool holds no more than were once in use. */
  lend(bytes: number): ArrayBuffer {
    const fitting = this.free.findIndex(({ byteLength }) => byteLength >= bytes);
    const [found] = this.free.splice(Math.max(0, fitting), 1);
    const buffer = fitting >= 0 ? found : new ArrayBuffer(2 ** Math.ceil(Math.log2(bytes + 1)));
    this.lent.add(buffer);
    return buffer;
  }

  giveBack(buffer: ArrayBufferLike): void {
    if (!this.lent.delete(buffer)) return;
    this.free.push(buffer as ArrayBuffer);
    this.free.sort((a, b) => a.byteLength - b.byteLength);
  }
}

/** Some rows of arrays that follow each other in time. */
export function joinedRows(parts: HostArray[], rows: number[], pool: BufferPool): HostArray {
  const [first] = parts;
  const axis = parts.length > 1 ? timeAxis(first.shape) : 1;
  const shape = first.shape.with(0, rows.length);
  for (const later of parts.slice(1)) shape[axis] += later.shape[axis];
  const Values = first.data instanceof Float32Array ? Float32Array : Int32Array;
  const data = new Values(pool.lend(sizeOf(shape) * Values.BYTES_PER_ELEMENT), 0, sizeOf(shape));

  const runsPerRow = sizeOf(shape.slice(1, axis));
  const lengths = parts.map((part) => sizeOf(part.shape.slice(axis)));
  let filled = 0;
  for (const row of rows) {
    for (let run = row * runsPerRow; run < (row + 1) * runsPerRow; run++) {
      for (const [part, length] of lengths.entries()) {
        data.set(parts[part].data.subarray(run * length, (run + 1) * length), filled);
        filled += length;
      }
    }
  }
  return { data, shape };
}
