import CRC32 from "crc-32";
import * as ort from "onnxruntime-web/wasm";
import { backendOf, openOnOnnx } from "../../io/open.js";
import { MANIFEST_FILE, parseModel, TOKENIZER_FILE, WEIGHTS_FILE } from "../../io/stored-model.js";
import { WARM_UP } from "../../paraphrase/options.js";
import type { Backend } from "../../paraphrase/paraphraser.js";
import { Downloads } from "./downloads.js";
import type { LoadProgress, Sources } from "./sources.js";

/** Fetches all that a model needs, and builds its graphs, so that nothing is fetched or waited for later. */
export async function openInBrowser(
  sources: Sources,
  onProgress?: (progress: LoadProgress) => void,
): Promise<Backend> {
  const downloads = new Downloads(onProgress);
  // The manifest differs from model to model, so it tells whether the other files in the cache are still the right ones.
  const manifest = await downloads.get(sources[MANIFEST_FILE]);
  const version = String(CRC32.buf(manifest));
  const [tokenizer, weights, wasm] = await Promise.all([
    downloads.get(sources[TOKENIZER_FILE], version),
    downloads.get(sources[WEIGHTS_FILE], version),
    downloads.get(sources.wasm, ort.env.versions.web),
  ]);
  const files: Record<string, Uint8Array> = {
    [MANIFEST_FILE]: manifest,
    [TOKENIZER_FILE]: tokenizer,
    [WEIGHTS_FILE]: weights,
  };
  // More threads would need the page to be isolated by headers that most static hosts cannot set.
  Object.assign(ort.env.wasm, { wasmBinary: wasm, numThreads: 1 });
  try {
    const place = sources[WEIGHTS_FILE].replace(/[^/]*$/, "");
    const stored = await parseModel(place, async (path) => files[path.slice(place.length)]);
    const backend = backendOf(openOnOnnx(stored, { kind: "wasm", api: ort }));
    await backend.run([WARM_UP]);
    return backend;
  } catch (error) {
    await downloads.forget(Object.values(sources));
    throw error;
  }
}
