import { createRequire } from "node:module";
import { cpus } from "node:os";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";
import { threadsAllowed } from "../backend/cores.js";
import type { OnnxRuntime } from "../backend/onnx/runner.js";
import { switchOffTelemetry } from "../backend/onnx/telemetry.js";
import type { Notify } from "../errors.js";
import { KEPT_RUNTIME, packagePath, WASM_FILES } from "./paths.js";

const MOST_WASM_THREADS = 4;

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

/** The entry of `onnxruntime-node`, or else of our copy of it. */
export function nativeRuntimeEntry(): string {
  const { resolve } = createRequire(import.meta.url);
  try {
    return resolve("onnxruntime-node");
  } catch {
    return resolve(packagePath(KEPT_RUNTIME));
  }
}

export async function loadWasmRuntime(): Promise<OnnxRuntime> {
  const api = await import("onnxruntime-web");
  const [mjs, wasm] = [WASM_FILES.mjs, WASM_FILES.wasm].map((path) => packagePath(path));
  api.env.wasm.wasmPaths = { mjs: pathToFileURL(mjs), wasm: pathToFileURL(wasm) };
  api.env.wasm.numThreads = Math.min(threadsAllowed(), MOST_WASM_THREADS);
  return { kind: "wasm", api };
}

/** ONNX Runtime under Node: the native build where it loads, else WebAssembly. */
export async function loadRuntime(notify: Notify = () => {}): Promise<OnnxRuntime> {
  acceptOuterArrays();
  try {
    await switchOffTelemetry();
    const api = createRequire(import.meta.url)(nativeRuntimeEntry());
    // It ignores OMP_NUM_THREADS, affinity and quotas. 0 is its default, one for each physical core.
    const threads = threadsAllowed();
    return { kind: "native", api, threads: threads === cpus().length ? 0 : threads };
  } catch {
    notify("onnxruntime-node did not load, so the slower WebAssembly engine is used.");
    return loadWasmRuntime();
  }
}
