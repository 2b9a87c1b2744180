// ONNX Runtime keeps no state between calls, so a decoder's cache lives, and is rearranged, in JavaScript.
import { type HostArray, sizeOf } from "../ops.js";
import { timeAxis } from "../runner.js";

/** A cache grows by this many places at once. Attention pays for the empty ones, and growing costs a whole copy. */
const ROOM = 4;

/** Lends buffers again, since faulting in fresh pages costs several times the copy that fills them. */
class BufferPool {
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

/** An array as runs of values: one for each head of each row, or else one for each row. */
function runsOf({ shape }: HostArray): {
  axis: number;
  perRow: number;
  length: number;
  perPlace: number;
} {
  const axis = timeAxis(shape);
  const [perRow, length, perPlace] = [
    shape.slice(1, axis),
    shape.slice(axis),
    shape.slice(axis + 1),
  ].map(sizeOf);
  return { axis, perRow, length, perPlace };
}

/** Writes the runs of some rows of `from` into those of `to`, starting at a place. */
function copyRuns(from: HostArray, rows: number[], to: HostArray, place: number): void {
  const [{ perRow, length, perPlace }, stride] = [runsOf(from), runsOf(to).length];
  let at = place * perPlace;
  for (const row of rows) {
    for (let run = row * perRow; run < (row + 1) * perRow; run++, at += stride)
      to.data.set(from.data.subarray(run * length, (run + 1) * length), at);
  }
}

/** Selects and extends the rows of arrays, in place where it can. */
export class KvCache {
  private readonly pool = new BufferPool();
  /** How many places are in use, for the arrays that have room. */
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
    this.pool.giveBack(data.buffer);
  }

  private moved(array: HostArray, rows: number[]): HostArray {
    const { data } = array;
    const shape = array.shape.with(0, rows.length);
    const size = sizeOf(shape.slice(1));
    const fits =
      data.byteOffset === 0 && sizeOf(shape) * data.BYTES_PER_ELEMENT <= data.buffer.byteLength;
    const inPlace = fits && rows.every((row) => row >= rows.length || rows[row] === row);
    const selected = this.like(array, shape, inPlace ? (data.buffer as ArrayBuffer) : undefined);
    for (const [place, row] of rows.entries())
      if (!inPlace || row !== place)
        selected.data.set(data.subarray(row * size, (row + 1) * size), place * size);
    if (!inPlace) this.release(array);
    return selected;
  }

  private grown(array: HostArray, rows: number[], places: number): HostArray {
    const shape = array.shape
      .with(0, rows.length)
      .with(runsOf(array).axis, Math.ceil(places / ROOM) * ROOM);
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
      data: new Values(buffer ?? this.pool.lend(size * Values.BYTES_PER_ELEMENT), 0, size),
      shape,
    };
  }
}
