import type { Manifest } from "../models/manifest.js";
import { compareBatch } from "./compare.js";
import type { CompareRequest, Request } from "./options.js";
import type { Models } from "./passage.js";
import { paraphraseBatch } from "./pipeline.js";
import type { Comparison, ParaphraseResult } from "./result.js";

export type Task = Request | CompareRequest;
export type ResultOf<Kind extends Task> = Kind extends Request ? ParaphraseResult : Comparison;

/** Whatever does the work: models on this thread, or a worker. */
export interface Backend {
  /** The generator's. */
  manifest: Manifest;
  /** How many processes share its work. Each needs a batch of its own. Default 1. */
  jobs?: number;
  /** A result for each task, in order. */
  run<Kind extends Task>(tasks: Kind[], signal?: AbortSignal): Promise<ResultOf<Kind>[]>;
  dispose(): Promise<void>;
}

export function localBackend(models: Models, dispose: () => Promise<void>): Backend {
  return {
    manifest: models.manifest,
    jobs: models.jobs,
    dispose,
    async run<Kind extends Task>(tasks: Kind[], signal?: AbortSignal) {
      const all: Task[] = tasks;
      const [texts, pairs] = [
        all.filter((task) => "text" in task),
        all.filter((task) => "target" in task),
      ];
      const paraphrased = await paraphraseBatch(models, texts, signal);
      const compared = await compareBatch(models, pairs, signal);
      return tasks.map(
        (task) => ("text" in task ? paraphrased : compared).shift() as ResultOf<Kind>,
      );
    },
  };
}
