import { cpus } from "node:os";
import { runInThisContext } from "node:vm";
import type { Notify } from "../../errors.js";
import { usableCores } from "../cores.js";
import type { OnnxRuntime } from "./runner.js";
import { switchOffTelemetry } from "./telemetry.js";

/** Not a literal, so that the type checker does not need an optional dependency. */
const NATIVE_PACKAGE: string = "onnxruntime-node";

/** In a sandbox such as Jest's, native code returns typed arrays that fail `instanceof`. */
function acceptOuterArrays(): void {
  for (const own of [Float32Array, Int32Array]) {
    const outer = runInThisContext(own.name);
    const value = (array: object): boolean =>
      array instanceof outer || Object.prototype.isPrototypeOf.call(own.prototype, array);
    if (outer !== own)
      Object.defineProperty(own, Symbol.hasInstance, { value, configurable: true });
  }
}

/** ONNX Runtime ignores OMP_NUM_THREADS, CPU affinity and quotas. 0 selects its default. */
function threadsAllowed(): number {
  const asked = Number.parseInt(process.env.OMP_NUM_THREADS ?? "", 10);
  if (asked > 0) return asked;
  const cores = usableCores();
  return cores < cpus().length ? cores : 0;
}

export async function loadWasmRuntime(): Promise<OnnxRuntime> {
  return { kind: "wasm", api: await import("onnxruntime-web") };
}

/** ONNX Runtime under Node: the native build where it loads, else WebAssembly. */
export async function loadRuntime(notify: Notify = () => {}): Promise<OnnxRuntime> {
  acceptOuterArrays();
  try {
    await switchOffTelemetry();
    const loaded = await import(NATIVE_PACKAGE);
    // Some loaders, such as tsx, give this CommonJS package no default export.
    return { kind: "native", api: loaded.default ?? loaded, threads: threadsAllowed() };
  } catch {
    notify(
      "onnxruntime-node did not load, so the slower WebAssembly engine is used. " +
        "To get it: ONNXRUNTIME_NODE_INSTALL=skip npm install onnxruntime-node",
    );
    return loadWasmRuntime();
  }
}
