import {
  type LoadProgress,
  type ParaphraseOptions,
  WorkerParaphraser,
} from "../src/apps/browser/client.js";
import { messageOf } from "../src/errors.js";
import { byId } from "./dom.js";
import { resultItem } from "./result.js";
import { FrozenWords } from "./words.js";

const form = byId<HTMLFormElement>("form");
const text = byId<HTMLTextAreaElement>("text");
const progress = byId<HTMLProgressElement>("progress");
const results = byId("results");

function say(message: string): void {
  byId("status").textContent = message;
}

/** Reruns the request after a setting changes, if one has been submitted before. */
function refresh(): void {
  if (results.ariaBusy !== null) form.requestSubmit();
}

function showProgress({ loaded, total }: LoadProgress): void {
  Object.assign(progress, { value: loaded, max: total });
  say(`Loading the model: ${Math.round(loaded / 1e6)} of ${Math.round(total / 1e6)} MB`);
}

const words = new FrozenWords(byId("words"), refresh);
words.show(text.value);
text.addEventListener("input", () => words.show(text.value));
text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("submit").click();
});

function start(paraphraser: WorkerParaphraser): void {
  let stop = new AbortController();
  let seed = 0;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    stop.abort();
    stop = new AbortController();
    const { signal } = stop;
    const count = byId<HTMLInputElement>("count").valueAsNumber;
    const change = byId<HTMLSelectElement>("change").value as ParaphraseOptions["change"];
    results.ariaBusy = "true";
    say("Working…");
    try {
      const { source, paraphrases, shortfall, warnings } = await paraphraser.paraphrase(
        text.value,
        {
          count,
          change,
          seed,
          keep: words.keep,
          signal,
        },
      );
      results.replaceChildren(
        ...paraphrases.map((paraphrase) => resultItem(source, paraphrase, say)),
      );
      const notices = [shortfall ?? [], warnings].flat().map(({ message }) => message);
      say(notices.join(" ") || `Found ${paraphrases.length}. Changed words are marked.`);
    } catch (error) {
      if (signal.aborted) return;
      results.replaceChildren();
      say(messageOf(error));
    }
    results.ariaBusy = "false";
  });
  byId("more").addEventListener("click", () => {
    seed++;
    form.requestSubmit();
  });
  for (const id of ["count", "change"]) byId(id).addEventListener("change", refresh);
  for (const id of ["submit", "more"]) byId<HTMLButtonElement>(id).disabled = false;
  say("Ready.");
}

/** A site has a Judge unless its model is for another language. */
async function load(): Promise<WorkerParaphraser> {
  const { status } = await fetch("judge/manifest.json", { method: "HEAD" }).catch(() => ({
    status: 0,
  }));
  const judge = status === 404 ? undefined : "judge";
  return WorkerParaphraser.load("model", {
    judge,
    worker: "worker.js",
    wasm: "runtime.wasm",
    onProgress: showProgress,
  });
}

load()
  .then(start, (error) => say(`The model did not load. ${messageOf(error)}`))
  .finally(() => progress.remove());
