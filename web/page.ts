import { type LoadProgress, WorkerParaphraser } from "../src/apps/browser/client.js";
import { LONGEST_TEXT, STYLES } from "../src/paraphrase/options.js";
import { byId } from "./dom.js";
import { Editor, TOO_LONG } from "./editor.js";
import { Offers, type Wishes } from "./offers.js";
import { showPanel } from "./panel.js";
import { FrozenWords } from "./words.js";
import { Work } from "./work.js";

/** In UTF-8 a character of a JavaScript string takes at most this. */
const BYTES_PER_CHARACTER = 3;

const [change, style] = ["change", "style"].map((id) => byId<HTMLSelectElement>(id));
const progress = byId<HTMLProgressElement>("progress");
const file = byId<HTMLInputElement>("file");
const words = new FrozenWords(byId("words"), refresh);
const editor = new Editor({ onChange: refresh, onNotice: notice });
let work: Work | undefined;

function notice(message: string): void {
  byId("notice").textContent = message;
}

function wishes(): Wishes {
  return { change: change.value, style: style.value || undefined, keep: words.keep } as Wishes;
}

function draw(): void {
  words.show(editor.sentence?.typed ?? "");
  showPanel(editor, wishes(), work);
}

function refresh(): void {
  if (work) work.resume();
  else draw();
}

async function copy(): Promise<void> {
  try {
    await navigator.clipboard.writeText(editor.text);
    byId("copy").textContent = "Copied";
    setTimeout(() => Object.assign(byId("copy"), { textContent: "Copy text" }), 2000);
  } catch {
    // The Clipboard API is unavailable outside a secure context.
    editor.selectAll();
    notice("The text is selected. Press Ctrl+C to copy it.");
  }
}

async function open(chosen: File | undefined): Promise<void> {
  if (!chosen) return;
  notice("");
  if (chosen.size > LONGEST_TEXT * BYTES_PER_CHARACTER) return notice(TOO_LONG);
  const text = await chosen.text();
  if (/[\0\uFFFD]/.test(text))
    notice("That file is not plain text in UTF-8. Open it elsewhere, and paste its text here.");
  else editor.replace(text);
}

function showProgress({ loaded, total }: LoadProgress): void {
  Object.assign(progress, { value: loaded, max: total });
  const megabytes = (bytes: number): number => Math.round(bytes / 1e6);
  byId("status").textContent =
    `Getting ready: ${megabytes(loaded)} of ${megabytes(total)} MB. It is downloaded only once.`;
}

/** A site has a Judge unless its model is for another language. */
async function hasJudge(): Promise<boolean> {
  const url = "judge/manifest.json";
  const kept = async (): Promise<boolean> => Boolean(await globalThis.caches?.match(url));
  return fetch(url, { method: "HEAD" }).then(({ status }) => status !== 404, kept);
}

async function load(): Promise<void> {
  [byId("retry").hidden, progress.hidden] = [true, false];
  try {
    const paraphraser = await WorkerParaphraser.load("model", {
      judge: (await hasJudge()) ? "judge" : undefined,
      worker: "worker.js",
      wasm: "runtime.wasm",
      onProgress: showProgress,
    });
    const { language, settings } = paraphraser.manifest;
    const learned = STYLES.filter((name) =>
      (settings.styles as string[] | undefined)?.includes(name),
    );
    style.append(...learned.map((name) => new Option(name, name)));
    byId("styles").hidden = learned.length === 0;
    editor.english = language === "en";
    const view = () => ({
      sentences: editor.draft.sentences,
      chosen: editor.chosen,
      wishes: wishes(),
    });
    work = new Work(new Offers(paraphraser), view, draw);
    work.resume();
  } catch (error) {
    console.error(error);
    byId("status").textContent =
      "The download did not finish. Check your connection. Your text is safe.";
    byId("retry").hidden = false;
  }
  progress.hidden = true;
}

const ACTIONS: Record<string, () => unknown> = {
  copy,
  retry: load,
  open: () => file.click(),
  undo: () => editor.step(true),
  redo: () => editor.step(false),
  previous: () => editor.choose(editor.chosen - 1),
  next: () => editor.choose(editor.chosen + 1),
  more: () => editor.sentence && work?.findOthers(editor.sentence, wishes()),
  stop: () => work?.stop(),
};
for (const [id, action] of Object.entries(ACTIONS))
  byId(id).onclick = () => byId(id).getAttribute("aria-disabled") !== "true" && action();
for (const select of [change, style]) select.addEventListener("change", refresh);
file.addEventListener("change", () =>
  open(file.files?.[0]).then(() => Object.assign(file, { value: "" })),
);
// A file dropped on a page would otherwise take its place.
document.addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  void open(event.dataTransfer.files[0]);
});

draw();
void load();
// Outside a secure context there is no service worker, and the page needs its host at each visit.
navigator.serviceWorker?.register("offline.js").catch(console.error);
