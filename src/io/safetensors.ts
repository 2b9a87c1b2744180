import CRC32 from "crc-32";
import { z } from "zod";
import { sizeOf } from "../backend/ops.js";
import { isQuantised, type Weight, type Weights } from "../backend/weights.js";

/** The vectors of a quantised matrix are stored as `NAME:scales` and so on. */
const VECTOR_SUFFIX = /:(scales|means|deviations)$/;

const entry = z.object({
  dtype: z.enum(["F32", "BF16", "I8", "I64"]),
  shape: z.array(z.int().nonnegative()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});

export interface TensorFile {
  weights: Weights;
  metadata: Record<string, string>;
}

/** A safetensors file, with a checksum of the tensors in its metadata. */
export function encodeSafetensors({ weights, metadata }: TensorFile): Uint8Array {
  const tensors = [...weights]
    .flatMap(([name, weight]) => [
      { name, data: weight.data, shape: weight.shape },
      ...Object.entries(
        isQuantised(weight) ? { scales: weight.scales, ...weight.columns } : {},
      ).map(([part, data]) => ({ name: `${name}:${part}`, data, shape: [data.length] })),
    ])
    // Floats first keeps them aligned, so that a reader can view them without a copy.
    .sort((a, b) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT)
    .map(({ data, ...rest }) => ({
      ...rest,
      dtype: data instanceof Int8Array ? "I8" : "F32",
      bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    }));
  const crc32 = String(tensors.reduce((sum, { bytes }) => CRC32.buf(bytes, sum), 0));
  const header: Record<string, object> = { __metadata__: { ...metadata, crc32 } };
  let size = 0;
  for (const { name, dtype, shape, bytes } of tensors) {
    header[name] = { dtype, shape, data_offsets: [size, size + bytes.length] };
    size += bytes.length;
  }

  const json = new TextEncoder().encode(JSON.stringify(header));
  const headerSize = Math.ceil(json.length / 8) * 8;
  const file = new Uint8Array(8 + headerSize + size);
  new DataView(file.buffer).setBigUint64(0, BigInt(headerSize), true);
  file.fill(0x20, 8, 8 + headerSize).set(json, 8);
  let offset = 8 + headerSize;
  for (const { bytes } of tensors) {
    file.set(bytes, offset);
    offset += bytes.length;
  }
  return file;
}

/** A bfloat16 is the upper half of a float32. */
function fromBfloat16(halves: Uint16Array): Float32Array {
  return new Float32Array(new Uint32Array(halves).map((half) => half << 16).buffer);
}

/** A CRC-32, signed or not. Node's own is many times faster than the portable default. */
export type Checksum = (bytes: Uint8Array) => number;

/** The tensors are views of `file`. Throws a message fit to follow the file's name. */
export function decodeSafetensors(file: Uint8Array, checksum: Checksum = CRC32.buf): TensorFile {
  const headerSize =
    file.length < 8
      ? Infinity
      : Number(new DataView(file.buffer, file.byteOffset).getBigUint64(0, true));
  if (8 + headerSize > file.length)
    throw new Error("it is cut short, or is not a safetensors file");
  const { __metadata__, ...entries } = JSON.parse(
    new TextDecoder().decode(file.subarray(8, 8 + headerSize)),
  );
  const { crc32, ...metadata }: Record<string, string> = __metadata__ ?? {};
  // Other writers may leave the tensors unaligned, and such floats cannot be viewed without a copy.
  const rest = file.subarray(8 + headerSize);
  const body = rest.byteOffset % Float32Array.BYTES_PER_ELEMENT === 0 ? rest : new Uint8Array(rest);
  if (crc32 && crc32 !== String(checksum(body) | 0))
    throw new Error("its contents do not match its checksum");

  const tensors = new Map<string, { data: Float32Array | Int8Array; shape: number[] }>();
  for (const [name, value] of Object.entries(entries)) {
    const parsed = entry.safeParse(value);
    if (!parsed.success) throw new Error(`its tensor ${name} is not float32, bfloat16 or int8`);
    const { dtype, shape, data_offsets } = parsed.data;
    // `transformers` checkpoints store position ids as I64, and those are not weights.
    if (dtype === "I64") continue;
    const View = { F32: Float32Array, BF16: Uint16Array, I8: Int8Array }[dtype];
    if (data_offsets[0] + sizeOf(shape) * View.BYTES_PER_ELEMENT > body.length)
      throw new Error("it is cut short");
    const data = new View(
      body.buffer as ArrayBuffer,
      body.byteOffset + data_offsets[0],
      sizeOf(shape),
    );
    tensors.set(name, { data: data instanceof Uint16Array ? fromBfloat16(data) : data, shape });
  }
  const weights: Weights = new Map();
  for (const [name, tensor] of tensors) {
    if (VECTOR_SUFFIX.test(name)) continue;
    const vector = (part: string, axis: number): Float32Array => {
      const data = tensors.get(`${name}:${part}`)?.data;
      if (data instanceof Float32Array && data.length === tensor.shape[axis]) return data;
      throw new Error(`${name} lacks its ${part}`);
    };
    const vectors = tensor.data instanceof Int8Array && {
      scales: vector("scales", 0),
      ...(tensors.has(`${name}:means`) && {
        columns: { means: vector("means", 1), deviations: vector("deviations", 1) },
      }),
    };
    weights.set(name, { ...tensor, ...vectors } as Weight);
  }
  return { weights, metadata };
}
