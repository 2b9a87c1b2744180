export interface LoadProgress {
  /** Bytes so far. */
  loaded: number;
  /** Bytes in all, as far as the server has said. */
  total: number;
}

export interface BrowserLoadOptions {
  /** The URL of ONNX Runtime's WebAssembly. By default it is the package's, which a bundler copies into the site. */
  wasm?: string | URL;
  onProgress?: (progress: LoadProgress) => void;
}

/** The absolute URL of each file that is loaded. */
export type Sources = Record<
  "manifest.json" | "tokenizer.json" | "weights.safetensors" | "wasm",
  string
>;

/** Bundlers find assets by the very form `new URL("literal", import.meta.url)`, so each is spelled out. */
export function sourcesOf(
  model: string | URL | undefined,
  wasm: string | URL | undefined,
): Sources {
  const given = (url: string | URL): URL => new URL(url, globalThis.location?.href);
  const inModel = (file: string): URL | undefined =>
    model === undefined ? undefined : given(`${String(model).replace(/\/$/, "")}/${file}`);
  return {
    "manifest.json": String(
      inModel("manifest.json") ?? new URL("../../../model/manifest.json", import.meta.url),
    ),
    "tokenizer.json": String(
      inModel("tokenizer.json") ?? new URL("../../../model/tokenizer.json", import.meta.url),
    ),
    "weights.safetensors": String(
      inModel("weights.safetensors") ??
        new URL("../../../model/weights.safetensors", import.meta.url),
    ),
    wasm: String(wasm ? given(wasm) : new URL("../../web/runtime.wasm", import.meta.url)),
  };
}
