export interface LoadProgress {
  /** Bytes so far. */
  loaded: number;
  /** Total bytes, from the Content-Length headers received so far. */
  total: number;
}

export interface BrowserLoadOptions {
  /** The URL of a Judge's folder. By default an English model gets the bundled one. */
  judge?: string | URL;
  /** The URL of ONNX Runtime's WebAssembly. Default: the package's, which a bundler copies. */
  wasm?: string | URL;
  onProgress?: (progress: LoadProgress) => void;
}

const FILES = ["manifest.json", "tokenizer.json", "weights.safetensors"] as const;

/** The absolute URL of each file of a model folder. */
export type FolderUrls = Record<(typeof FILES)[number], string>;

export interface Sources {
  model: FolderUrls;
  judge?: FolderUrls;
  bundledJudge: FolderUrls;
  wasm: string;
}

const absolute = (url: string | URL): string => String(new URL(url, globalThis.location?.href));

function named(urls: (string | URL)[]): FolderUrls {
  return Object.fromEntries(
    FILES.map((file, index) => [file, absolute(urls[index])]),
  ) as FolderUrls;
}

function inFolder(folder: string | URL | undefined): FolderUrls | undefined {
  if (folder === undefined) return undefined;
  return named(FILES.map((file) => `${String(folder).replace(/\/$/, "")}/${file}`));
}

/** Bundlers only detect `new URL("literal", import.meta.url)`, so each URL is spelled out. */
export function sourcesOf(
  model: string | URL | undefined,
  { judge, wasm }: BrowserLoadOptions,
): Sources {
  const bundledModel = named([
    new URL("../../../model/manifest.json", import.meta.url),
    new URL("../../../model/tokenizer.json", import.meta.url),
    new URL("../../../model/weights.safetensors", import.meta.url),
  ]);
  const bundledJudge = named([
    new URL("../../../judge/manifest.json", import.meta.url),
    new URL("../../../judge/tokenizer.json", import.meta.url),
    new URL("../../../judge/weights.safetensors", import.meta.url),
  ]);
  return {
    model: inFolder(model) ?? bundledModel,
    judge: inFolder(judge),
    bundledJudge,
    wasm: absolute(wasm ?? new URL("../../web/runtime.wasm", import.meta.url)),
  };
}
