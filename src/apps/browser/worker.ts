// WorkerParaphraser's web worker. The first message says what to load; the rest are calls.
import type { Schedule } from "../../backend/runner.js";
import type { Backend } from "../../paraphrase/backend.js";
import { answerCalls, type Call } from "../../paraphrase/remote.js";
import { openInBrowser } from "./open.js";
import type { LoadProgress, Sources } from "./sources.js";

const LONGEST_DEAF_MILLISECONDS = 100;

let heard = 0;
let signal: AbortSignal | undefined;

/** WebAssembly never returns to the event loop by itself, so an abort would wait for its call to end. */
const listening: Schedule = async (step) => {
  if (performance.now() - heard > LONGEST_DEAF_MILLISECONDS) {
    await new Promise((resolve) => setTimeout(resolve));
    heard = performance.now();
  }
  signal?.throwIfAborted();
  return step();
};

function oneAtATime(backend: Backend): Backend {
  let last: Promise<unknown> = Promise.resolve();
  return {
    ...backend,
    run(tasks, own) {
      const results = last.then(() => {
        signal = own;
        return backend.run(tasks, own);
      });
      last = results.catch(() => {});
      return results;
    },
  };
}

self.onmessage = ({ data: sources }: MessageEvent<Sources>): void => {
  const onProgress = (progress: LoadProgress): void =>
    self.postMessage({ kind: "progress", progress });
  const loading = openInBrowser(sources, onProgress, listening).then(oneAtATime);
  const answer = answerCalls(loading, (reply) => self.postMessage(reply));
  self.onmessage = ({ data }: MessageEvent<Call>): void => answer(data);
};
