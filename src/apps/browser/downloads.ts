import { InputError, messageOf } from "../../errors.js";
import type { LoadProgress } from "./sources.js";

const VERSION_HEADER = "x-otherwords-version";

/** Fetches through the Cache API, since the HTTP cache does not keep model-sized files. */
export class Downloads {
  private readonly progress = new Map<string, LoadProgress>();
  /** Undefined outside a secure context, and in some private windows. */
  private readonly cache: Promise<Cache | undefined> | undefined = globalThis.caches
    ?.open("otherwords")
    .catch(() => undefined);

  constructor(private readonly onProgress?: (progress: LoadProgress) => void) {}

  /** Cache first if it has this `version`. With no version: network first, then the cache. */
  async get(url: string, version?: string): Promise<Uint8Array<ArrayBuffer>> {
    const cache = await this.cache;
    const kept = await cache?.match(url);
    if (kept && kept.headers.get(VERSION_HEADER) === version) return this.read(url, kept);
    const response = await fetch(url, { cache: "no-cache" }).catch((error) => {
      if (kept && version === undefined) return kept;
      throw new Error(`Cannot fetch ${url}: ${messageOf(error)}.`);
    });
    if (!response.ok)
      throw new InputError(`Cannot fetch ${url}: the server answered ${response.status}.`);
    const bytes = await this.read(url, response);
    const headers = { [VERSION_HEADER]: version ?? "", "content-length": String(bytes.length) };
    // A failed write, as on a full disk, only means another download at the next visit.
    await cache?.put(url, new Response(bytes, { headers })).catch(() => {});
    return bytes;
  }

  async forget(urls: string[]): Promise<void> {
    for (const url of urls) await (await this.cache)?.delete(url);
  }

  private async read(url: string, { body, headers }: Response): Promise<Uint8Array<ArrayBuffer>> {
    const own = { loaded: 0, total: Number(headers.get("content-length")) };
    this.progress.set(url, own);
    const counted = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, stream) => {
        own.loaded += chunk.length;
        own.total = Math.max(own.total, own.loaded);
        const sum = (key: keyof LoadProgress): number =>
          [...this.progress.values()].reduce((all, one) => all + one[key], 0);
        this.onProgress?.({ loaded: sum("loaded"), total: sum("total") });
        stream.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(body?.pipeThrough(counted)).arrayBuffer());
  }
}
