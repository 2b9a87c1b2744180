import { replaceSpans, type Span } from "./spans.js";

/** A text as a model is shown it, with a sentinel in place of each protected span. */
export class MaskedText {
  readonly text: string;
  private readonly hidden: Map<string, string>;

  /** Equal spans share a sentinel. Those for which none is left stay as they are, for the model to copy. */
  constructor(
    original: string,
    spans: Span[],
    private readonly sentinels: string[],
  ) {
    const distinct = [...new Set(spans.map(({ text }) => text))].slice(0, sentinels.length);
    this.hidden = new Map(distinct.map((text, index) => [sentinels[index], text]));
    this.text = replaceSpans(original, spans, ({ text }) => sentinels[distinct.indexOf(text)] ?? text)
      .toWellFormed()
      .normalize("NFC")
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim();
  }

  /** A sentinel that stood for nothing becomes U+FFFD, which no check lets through. */
  restore(output: string): string {
    return output.replace(
      /\p{Co}/gu,
      (character) => this.hidden.get(character) ?? (this.sentinels.includes(character) ? "\uFFFD" : character),
    );
  }
}
