// What stands beside the text: the chosen sentence's alternatives, and the edits to check.
import { byId, element } from "./dom.js";
import { isHandEdited, type Sentence, withSentence } from "./draft.js";
import type { Editor } from "./editor.js";
import { marked } from "./marks.js";
import type { Offer, Wishes } from "./offers.js";
import type { Work } from "./work.js";

const WHY_NONE: Record<string, string> = {
  language: "This sentence seems to be in another language, so it is left as it is.",
  "too-long": "This sentence is too long to reword. Try splitting it in two.",
  "no-words": "There is nothing here to reword.",
};

const drawn = new WeakMap<HTMLElement, string>();

/** Fills a list anew only when it has changed, so that the focus stays where it is. */
function fill(list: HTMLElement, content: unknown, items: () => HTMLElement[]): void {
  if (drawn.get(list) === JSON.stringify(content)) return;
  drawn.set(list, JSON.stringify(content));
  list.replaceChildren(...items());
}

/** `aria-disabled` leaves a button focusable, where `disabled` would drop the focus. */
function enable(id: string, enabled: boolean): void {
  byId(id).setAttribute("aria-disabled", String(!enabled));
}

function statusOf(offer: Offer | undefined, finding: boolean): string {
  if (finding) return "Looking for other words…";
  if (!offer) return "Stopped.";
  if (offer.texts.length === 0) {
    const plain = offer.exhausted
      ? "There are no more to try."
      : "Try others, or another amount of change.";
    return WHY_NONE[offer.reason ?? ""] ?? `No good alternative was found. ${plain}`;
  }
  return offer.exhausted ? "There are no more alternatives." : "Click one to use it.";
}

function showChoices(editor: Editor, offer: Offer | undefined): void {
  const { sentence } = editor;
  const list = byId("results");
  const { original = "", typed = "" } = sentence ?? {};
  const choices: { text: string; note?: string }[] = [
    ...(sentence ? [{ text: original, note: "Keep the original" }] : []),
    ...(typed === original ? [] : [{ text: typed, note: "Keep your edit" }]),
    ...(offer?.texts ?? []).filter((text) => text !== original).map((text) => ({ text })),
  ];
  fill(list, choices, () =>
    choices.map(({ text, note }) => {
      const onclick = (): void => {
        if (editor.sentence && editor.sentence.text !== text)
          editor.commit(withSentence(editor.draft, editor.chosen, { text }));
      };
      const content = note ? [element("small", {}, note), text] : marked(typed, text);
      const className = note ? "" : "alternative";
      return element(
        "li",
        {},
        element("button", { type: "button", className, onclick }, ...content),
      );
    }),
  );
  for (const [at, button] of list.querySelectorAll("button").entries())
    button.setAttribute("aria-pressed", String(choices[at].text === sentence?.text));
}

function showDoubts(editor: Editor, doubted: (sentence: Sentence) => boolean): void {
  const doubts = [...editor.draft.sentences.entries()].filter(([, one]) => doubted(one));
  fill(byId("doubts"), doubts, () =>
    doubts.map(([index, { original, typed }]) => {
      const button = (name: string, text: string): HTMLElement => {
        const changes = { text, original: text, typed: text };
        const onclick = (): void => {
          editor.commit(withSentence(editor.draft, index, changes));
          byId("text").focus();
        };
        return element("button", { type: "button", onclick }, name);
      };
      const message = `Your edit of sentence ${index + 1} may have changed its meaning. It was: ${original}`;
      const buttons = [button("Put it back", original), button("I meant that", typed)];
      return element("li", { className: "controls" }, element("p", {}, message), ...buttons);
    }),
  );
}

/** `work` is absent until the download has ended. */
export function showPanel(editor: Editor, wishes: Wishes, work: Work | undefined): void {
  const { sentence, chosen, draft } = editor;
  const offer = sentence && work?.offers.of(sentence, wishes);
  const finding = Boolean(sentence && work?.isFinding(sentence, wishes));
  const doubted = (one: Sentence): boolean =>
    isHandEdited(one) && work?.offers.doubts(one) === true;
  editor.highlight(doubted);
  showDoubts(editor, doubted);
  showChoices(editor, offer);
  byId("results").setAttribute("aria-busy", String(finding || !work));
  byId("place").textContent = sentence
    ? `Sentence ${chosen + 1} of ${draft.sentences.length}`
    : "No sentence yet";
  byId("more").textContent = work?.stopped && !offer ? "Go on" : "Try others";
  enable("more", Boolean(work && sentence) && !finding && !offer?.exhausted);
  enable("stop", work?.busy ?? false);
  enable("previous", chosen > 0);
  enable("next", chosen < draft.sentences.length - 1);
  enable("undo", editor.past.length > 0);
  enable("redo", editor.future.length > 0);
  if (!work) return;
  const status = sentence ? statusOf(offer, finding) : "Paste or type some text to begin.";
  byId("status").textContent = work.failure
    ? "Something went wrong. Your text is safe, so go on or reload the page."
    : status;
}
