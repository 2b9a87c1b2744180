// The text area: typing, the chosen sentence, undo, and the highlights under it.
import { LONGEST_TEXT } from "../src/paraphrase/options.js";
import { byId, element } from "./dom.js";
import { type Draft, EMPTY, retyped, type Sentence, sentenceAt } from "./draft.js";
import { restore, save } from "./storage.js";

const PAUSE_MILLISECONDS = 500;
const STEPS_KEPT = 200;
const EXAMPLE = "Can you book Anika a flight from Oslo to Lima? I need to buy a new phone.";

export const TOO_LONG =
  `That would make more than ${LONGEST_TEXT.toLocaleString("en")} characters, which is this ` +
  "page's limit, so none of it was added. Take it in parts.";

export interface EditorEvents {
  /** The draft or the chosen sentence is another. */
  onChange(): void;
  onNotice(message: string): void;
}

export class Editor {
  draft: Draft = EMPTY;
  chosen = 0;
  english = true;
  readonly past: Draft[] = [];
  readonly future: Draft[] = [];
  private readonly area = byId<HTMLTextAreaElement>("text");
  private readonly mirror = byId("mirror");
  /** The text area's last value within the limit. */
  private typed: string;
  private caret = 0;
  private timer: number | undefined;

  constructor(private readonly events: EditorEvents) {
    const { area } = this;
    const { typed, draft } = restore() ?? { typed: EXAMPLE, draft: EMPTY };
    [area.value, this.typed] = [typed, typed];
    this.draft = draft.text === typed ? draft : retyped(draft, typed, this.english);
    area.addEventListener("input", () => this.onInput());
    area.addEventListener("blur", () => this.settle());
    for (const type of ["click", "keyup"]) area.addEventListener(type, () => this.follow());
    area.addEventListener("beforeinput", (event) => {
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      this.step(event.inputType === "historyUndo");
    });
    document.addEventListener("keydown", (event) => {
      const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      this.step(key === "z" && !event.shiftKey);
    });
  }

  get sentence(): Sentence | undefined {
    return this.draft.sentences[this.chosen];
  }

  get text(): string {
    return this.area.value;
  }

  /** Makes a new draft the current one, as a step that can be undone. */
  commit(draft: Draft): void {
    this.past.push(this.draft);
    this.past.splice(0, this.past.length - STEPS_KEPT);
    this.future.length = 0;
    this.show(draft);
  }

  /** Replaces the whole text, unless that is past the limit. */
  replace(text: string): void {
    if (text.length > LONGEST_TEXT) {
      this.events.onNotice(TOO_LONG);
      return;
    }
    this.settle();
    this.chosen = 0;
    this.commit(retyped(EMPTY, text.replace(/\r\n?/g, "\n"), this.english));
  }

  step(back: boolean): void {
    this.settle();
    const [from, to] = back ? [this.past, this.future] : [this.future, this.past];
    const draft = from.pop();
    if (!draft) return;
    to.push(this.draft);
    const changed = draft.sentences.findIndex(
      ({ text }, at) => text !== this.draft.sentences[at]?.text,
    );
    if (changed >= 0) this.chosen = changed;
    this.show(draft);
  }

  choose(index: number): void {
    const sentence = this.draft.sentences[index];
    if (!sentence) return;
    this.chosen = index;
    this.area.setSelectionRange(sentence.end, sentence.end);
    this.events.onChange();
    this.mirror.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
  }

  selectAll(): void {
    this.area.select();
  }

  highlight(doubted: (sentence: Sentence) => boolean): void {
    const { text, sentences } = this.draft;
    if (text !== this.area.value) return;
    const pieces = sentences.flatMap((sentence, at) => {
      const classes = [at === this.chosen && "chosen", doubted(sentence) && "doubted"];
      const className = classes.filter(Boolean).join(" ");
      return [
        text.slice(sentences[at - 1]?.end ?? 0, sentence.start),
        className ? element("span", { className }, sentence.text) : sentence.text,
      ];
    });
    // A last line that is empty has height in a text area, and elsewhere needs a space.
    this.mirror.replaceChildren(...pieces, `${text.slice(sentences.at(-1)?.end ?? 0)} `);
  }

  private onInput(): void {
    const { area } = this;
    const refused = area.value.length > LONGEST_TEXT;
    if (refused) area.value = this.typed;
    this.events.onNotice(refused ? TOO_LONG : "");
    this.mirror.textContent = `${area.value} `;
    this.keep();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.settle(), PAUSE_MILLISECONDS);
  }

  /** Brings the draft up to what has been typed. */
  private settle(): void {
    if (this.timer === undefined) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.area.value === this.draft.text) {
      this.events.onChange();
      return;
    }
    const draft = retyped(this.draft, this.area.value, this.english);
    // After a whole text is pasted the caret is at its end, and the writer starts at its top.
    const known = new Set(this.draft.sentences.map(({ original }) => original));
    const fresh = draft.sentences.filter(({ original }) => !known.has(original));
    this.chosen =
      fresh.length > Math.max(1, draft.sentences.length / 2)
        ? 0
        : sentenceAt(draft, this.area.selectionStart);
    this.caret = this.area.selectionStart;
    this.commit(draft);
  }

  /** Chooses the sentence that the caret has been moved into. */
  private follow(): void {
    const { selectionStart } = this.area;
    if (this.timer !== undefined || selectionStart === this.caret) return;
    this.caret = selectionStart;
    const index = sentenceAt(this.draft, selectionStart);
    if (index === this.chosen) return;
    this.chosen = index;
    this.events.onChange();
  }

  private show(draft: Draft): void {
    this.draft = draft;
    this.chosen = Math.max(0, Math.min(this.chosen, draft.sentences.length - 1));
    if (this.area.value !== draft.text) {
      const end = this.sentence?.end ?? 0;
      this.area.value = draft.text;
      this.area.setSelectionRange(end, end);
    }
    this.keep();
    this.events.onChange();
  }

  private keep(): void {
    this.typed = this.area.value;
    if (!save(this.typed, this.draft))
      this.events.onNotice("This browser is not keeping your text. Copy it before you leave.");
  }
}
