import type * as Ort from "onnxruntime-common";
import type { HostArray } from "../ops.js";
import { ParameterTree } from "../parameters.js";
import type { Branches, CompiledGraph, Runner } from "../runner.js";
import { leavesOf, mapTree, type Tree } from "../tree.js";
import { type Weights, weightFor } from "../weights.js";
import { KvCache } from "./kv-cache.js";
import { type ElementType, GraphNode, recorded } from "./node.js";
import { Recorder } from "./recorder.js";
import { type ExternalData, serialise } from "./serialise.js";

/** What `onnxruntime-node` and `onnxruntime-web` have in common. */
export interface OnnxRuntime {
  kind: "native" | "wasm";
  api: Pick<typeof Ort, "InferenceSession" | "Tensor">;
  /** Intra-op threads of the native build. Default: one per core. */
  threads?: number;
}

export function openSession(
  { api, threads }: OnnxRuntime,
  file: Uint8Array,
  externalData: ExternalData = [],
): Promise<Ort.InferenceSession> {
  // Each session has its own thread pool, and idle spinning would starve the active session.
  const extra = { session: { force_spinning_stop: "1" } };
  const options = {
    logSeverityLevel: 4,
    enableMemPattern: false,
    intraOpNumThreads: threads ?? 0,
    extra,
  } as const;
  return api.InferenceSession.create(file, { ...options, externalData });
}

/** Records each graph at its first call, and runs it on ONNX Runtime. */
export class OnnxRunner implements Runner<Ort.Tensor> {
  readonly tree: ParameterTree;
  private readonly sessions: Promise<Ort.InferenceSession>[] = [];
  private readonly rows = new KvCache();

  constructor(
    private readonly runtime: OnnxRuntime,
    weights: Weights,
    private readonly onRecorded?: (name: string, file: Uint8Array) => void,
  ) {
    const recorder = new Recorder();
    this.tree = new ParameterTree(recorder, (spec) => recorder.parameter(weightFor(weights, spec)));
  }

  compile<Inputs extends Tree>(
    name: string,
    graph: (inputs: Inputs) => Tree,
  ): CompiledGraph<Ort.Tensor> {
    let opened: { session: Promise<Ort.InferenceSession>; outputs: Tree } | undefined;
    return {
      run: async (inputs) => {
        opened ??= this.record(name, graph, inputs);
        const session = await opened.session;
        const values = leavesOf<Ort.Tensor>(inputs);
        const feeds = Object.fromEntries(
          session.inputNames.map((path) => [path, values.get(path) as Ort.Tensor]),
        );
        const results = await session.run(feeds);
        return mapTree(opened.outputs, (_, path) => results[path]) as Branches<Ort.Tensor>;
      },
    };
  }

  upload({ data, shape }: HostArray): Ort.Tensor {
    return new this.runtime.api.Tensor(
      data instanceof Float32Array ? "float32" : "int32",
      data,
      shape,
    );
  }

  download(value: Ort.Tensor): HostArray {
    return { data: value.data as HostArray["data"], shape: [...value.dims] };
  }

  selectRows(value: Ort.Tensor, rows: number[], later?: Ort.Tensor): Ort.Tensor {
    return this.upload(this.rows.select(this.download(value), rows, later && this.download(later)));
  }

  release(value: Ort.Tensor): void {
    this.rows.release(this.download(value));
    value.dispose();
  }

  async dispose(): Promise<void> {
    for (const session of this.sessions.splice(0)) await (await session).release();
  }

  private record<Inputs extends Tree>(
    name: string,
    graph: (inputs: Inputs) => Tree,
    example: Branches<Ort.Tensor>,
  ): { session: Promise<Ort.InferenceSession>; outputs: Tree } {
    const placeholder = ({ type, dims }: Ort.Tensor, path: string): GraphNode =>
      new GraphNode(type as ElementType, { kind: "input", name: path, rank: dims.length });
    const outputs = graph(mapTree(example, placeholder) as Tree as Inputs);
    const nodes = leavesOf<GraphNode>(mapTree(outputs, recorded));
    this.onRecorded?.(name, serialise(name, nodes));
    const weights: ExternalData = [];
    const session = openSession(this.runtime, serialise(name, nodes, weights), weights);
    this.sessions.push(session);
    return { session, outputs };
  }
}
