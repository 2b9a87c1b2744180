// `otherwords/worker`.
import { BaseParaphraser } from "../../paraphrase/paraphraser.js";
import { type Reply, RpcClient } from "../../paraphrase/remote.js";
import { type BrowserLoadOptions, type LoadProgress, sourcesOf } from "./sources.js";

export * from "../../paraphrase/public.js";
export type { LoadProgress };

export interface WorkerLoadOptions extends BrowserLoadOptions {
  /** The worker script's URL. Default: the package's, which a bundler copies into the site. */
  worker?: string | URL;
}

/** A Paraphraser whose model runs in a web worker, so that the page stays responsive. */
export class WorkerParaphraser extends BaseParaphraser {
  /** `model` is a model folder's URL. Default: the bundled model, which a bundler copies. */
  static async load(
    model?: string | URL,
    options: WorkerLoadOptions = {},
  ): Promise<WorkerParaphraser> {
    const worker = options.worker
      ? new Worker(options.worker, { type: "module" })
      : new Worker(new URL("../../web/worker.js", import.meta.url), { type: "module" });
    const client = new RpcClient((call) => worker.postMessage(call));
    worker.onmessage = ({
      data,
    }: MessageEvent<Reply | { kind: "progress"; progress: LoadProgress }>): void =>
      data.kind === "progress" ? options.onProgress?.(data.progress) : client.receive(data);
    worker.onerror = ({ message }): void =>
      client.die(new Error(`The worker failed: ${message ?? "its script did not load"}.`));
    worker.postMessage(sourcesOf(model, options));
    try {
      return new WorkerParaphraser({
        manifest: await client.loaded,
        run: (tasks, signal) => client.run(tasks, signal),
        dispose: async () => worker.terminate(),
      });
    } catch (error) {
      worker.terminate();
      throw error;
    }
  }
}
