import CRC32 from "crc-32";
import * as ort from "onnxruntime-web/wasm";
import { type Runner, type Schedule, scheduled } from "../../backend/runner.js";
import { backendOf, onnxRunner, openJudge, openModel, usesBundledJudge } from "../../io/open.js";
import { MANIFEST_FILE, parseModel, type StoredModel } from "../../io/stored-model.js";
import type { Backend } from "../../paraphrase/backend.js";
import { WARM_UP } from "../../paraphrase/options.js";
import { Downloads } from "./downloads.js";
import type { FolderUrls, LoadProgress, Sources } from "./sources.js";

/** The manifest is unique to a model, so its checksum versions the other cached files. */
async function fetchModel(downloads: Downloads, urls: FolderUrls): Promise<StoredModel> {
  const manifest = await downloads.get(urls[MANIFEST_FILE]);
  const version = String(CRC32.buf(manifest));
  const files = new Map<string, Uint8Array>();
  for (const [name, url] of Object.entries(urls))
    files.set(name, name === MANIFEST_FILE ? manifest : await downloads.get(url, version));
  const place = urls[MANIFEST_FILE].replace(/[^/]*$/, "");
  return parseModel(place, async (path) => files.get(path.slice(place.length)) as Uint8Array).catch(
    async (error) => {
      await downloads.forget(Object.values(urls));
      throw error;
    },
  );
}

/** Fetches every file and builds the graphs up front, so later calls wait for neither. */
export async function openInBrowser(
  sources: Sources,
  onProgress?: (progress: LoadProgress) => void,
  schedule?: Schedule,
): Promise<Backend> {
  const downloads = new Downloads(onProgress);
  const [model, wasm] = await Promise.all([
    fetchModel(downloads, sources.model),
    downloads.get(sources.wasm, ort.env.versions.web),
  ]);
  const wanted =
    sources.judge ?? (usesBundledJudge(model.manifest) ? sources.bundledJudge : undefined);
  const judge = wanted && (await fetchModel(downloads, wanted));
  // More threads would need the page to be isolated by headers that most static hosts cannot set.
  Object.assign(ort.env.wasm, { wasmBinary: wasm, numThreads: 1 });
  const runtime = { kind: "wasm", api: ort } as const;
  const runnerOf = (stored: StoredModel): Runner =>
    scheduled(onnxRunner(stored, runtime), schedule);
  try {
    const opened = judge && openJudge(judge, runnerOf(judge));
    const backend = backendOf(openModel(model, runnerOf(model)), opened);
    await backend.run([WARM_UP]);
    return backend;
  } catch (error) {
    await downloads.forget([sources.wasm, ...[sources.model, wanted ?? {}].flatMap(Object.values)]);
    throw error;
  }
}
