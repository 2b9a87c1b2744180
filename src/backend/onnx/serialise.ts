import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataLocation as DataLocation,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";
import { type Attributes, type GraphNode, TYPE_CODES } from "./node.js";

type ValueInfo = MessageInitShape<typeof ValueInfoProtoSchema>;

function encodeAttributes(attributes: Attributes): MessageInitShape<typeof AttributeProtoSchema>[] {
  return Object.entries(attributes).map(([name, value]) => {
    if (typeof value === "number") return { name, type: AttributeType.INT, i: BigInt(value) };
    if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
    return { name, type: AttributeType.FLOAT, f: value.float };
  });
}

/** All dimensions are dynamic, so that one graph serves any batch and length. */
function describe(name: string, { type }: GraphNode, rank?: number): ValueInfo {
  const shape = rank === undefined ? undefined : { dim: Array.from({ length: rank }, () => ({})) };
  return {
    name,
    type: { value: { case: "tensorType", value: { elemType: TYPE_CODES[type], shape } } },
  };
}

/** Weights that a graph refers to by name. Keeping them out of its file saves two copies. */
export type ExternalData = { path: string; data: Uint8Array }[];

/** Smaller constants may be shapes, which ONNX Runtime must find in the file. */
const LEAST_EXTERNAL_BYTES = 4096;

/** Serialises the graph of `outputs` as ONNX. Large weights go to `external`, if given. */
export function serialise(
  name: string,
  outputs: Map<string, GraphNode>,
  external?: ExternalData,
): Uint8Array {
  const input: ValueInfo[] = [];
  const initializer: MessageInitShape<typeof TensorProtoSchema>[] = [];
  const node: MessageInitShape<typeof NodeProtoSchema>[] = [];
  const names = new Map<GraphNode, string>();
  const paths = new Map([...outputs].map(([path, value]) => [value, path]));

  const visit = (value: GraphNode): string => {
    const known = names.get(value);
    if (known) return known;
    const { origin } = value;
    const own = origin.kind === "input" ? origin.name : (paths.get(value) ?? `v${names.size}`);
    names.set(value, own);
    if (origin.kind === "input") {
      input.push(describe(own, value, origin.rank));
    } else if (origin.kind === "constant") {
      const data = new Uint8Array(
        origin.data.buffer as ArrayBuffer,
        origin.data.byteOffset,
        origin.data.byteLength,
      );
      const outside = external && data.length >= LEAST_EXTERNAL_BYTES;
      if (outside) external.push({ path: own, data });
      const content = outside
        ? { dataLocation: DataLocation.EXTERNAL, externalData: [{ key: "location", value: own }] }
        : { rawData: data };
      initializer.push({
        name: own,
        dataType: TYPE_CODES[value.type],
        dims: origin.shape.map(BigInt),
        ...content,
      });
    } else if (origin.kind === "second") {
      const first = visit(origin.first);
      node.find(({ output }) => output?.[0] === first)?.output?.push(own);
    } else {
      const [opType, domain = ""] = origin.operator.split(":").reverse();
      const operands = origin.inputs.map(visit);
      node.push({
        opType,
        domain,
        input: operands,
        output: [own],
        attribute: encodeAttributes(origin.attributes),
      });
    }
    return own;
  };
  const output = [...outputs].map(([path, value]) => {
    const source = visit(value);
    // Identity costs a copy, so it is added only if the value already has another name.
    if (source !== path) node.push({ opType: "Identity", input: [source], output: [path] });
    return describe(path, value);
  });

  const opsetImport = [
    { domain: "", version: 18n },
    { domain: "com.microsoft", version: 1n },
  ];
  const graph = { name, input, output, node, initializer };
  return toBinary(
    ModelProtoSchema,
    create(ModelProtoSchema, { irVersion: 8n, producerName: "otherwords", opsetImport, graph }),
  );
}
