import { element } from "./dom.js";

const segmenter = new Intl.Segmenter("en", { granularity: "word" });
const MOVES: Record<string, "previousElementSibling" | "nextElementSibling"> = {
  ArrowLeft: "previousElementSibling",
  ArrowRight: "nextElementSibling",
};

/** A toggle button per word, to keep it unchanged. One Tab stop; arrow keys move the focus. */
export class FrozenWords {
  private readonly frozen = new Set<string>();
  private text = "";
  private words: string[] = [];

  constructor(
    private readonly container: HTMLElement,
    private readonly onChange: () => void,
  ) {
    container.addEventListener("keydown", ({ key, target }) => {
      const next = key in MOVES && (target as HTMLElement)[MOVES[key]];
      if (next instanceof HTMLElement) next.focus();
    });
    container.addEventListener("focusin", ({ target }) => {
      for (const button of this.buttons) button.tabIndex = button === target ? 0 : -1;
    });
  }

  get keep(): string[] {
    return [...this.frozen];
  }

  show(text: string): void {
    if (text === this.text) return;
    this.text = text;
    this.words = [...segmenter.segment(text)]
      .filter(({ isWordLike }) => isWordLike)
      .map(({ segment }) => segment);
    const buttonOf = (word: string, index: number): HTMLElement =>
      element(
        "button",
        { type: "button", tabIndex: index === 0 ? 0 : -1, onclick: () => this.toggle(word) },
        word,
      );
    this.container.replaceChildren(...this.words.map(buttonOf));
    this.mark();
  }

  private get buttons(): HTMLButtonElement[] {
    return [...this.container.querySelectorAll("button")];
  }

  private toggle(word: string): void {
    if (!this.frozen.delete(word.toLowerCase())) this.frozen.add(word.toLowerCase());
    this.mark();
    this.onChange();
  }

  private mark(): void {
    for (const [index, button] of this.buttons.entries())
      button.setAttribute("aria-pressed", String(this.frozen.has(this.words[index].toLowerCase())));
  }
}
