// WorkerParaphraser's web worker. The first message says what to load; the rest are calls.
import { answerCalls, type Call } from "../../paraphrase/remote.js";
import { openInBrowser } from "./open.js";
import type { Sources } from "./sources.js";

self.onmessage = ({ data: sources }: MessageEvent<Sources>): void => {
  const loading = openInBrowser(sources, (progress) =>
    self.postMessage({ kind: "progress", progress }),
  );
  const answer = answerCalls(loading, (reply) => self.postMessage(reply));
  self.onmessage = ({ data }: MessageEvent<Call>): void => answer(data);
};
