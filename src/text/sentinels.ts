import { replaceSpans, type Span } from "./spans.js";
import { unwrapped, wrappedLike } from "./wrapping.js";

/** A text as a model is shown it, with a sentinel in place of each protected span. */
export class MaskedText {
  readonly text: string;
  private readonly hidden: Map<string, string>;
  /** `text`, with the original's line breaks. */
  private readonly lines: string;

  /** Equal spans share a sentinel. Those for which none is left stay as they are, for the model to copy. */
  constructor(
    original: string,
    spans: Span[],
    private readonly sentinels: string[],
  ) {
    const distinct = [...new Set(spans.map(({ text }) => text))].slice(0, sentinels.length);
    this.hidden = new Map(distinct.map((text, index) => [sentinels[index], text]));
    this.lines = replaceSpans(
      original,
      spans,
      ({ text }) => sentinels[distinct.indexOf(text)] ?? text,
    );
    this.text = unwrapped(this.lines)
      .toWellFormed()
      .normalize("NFC")
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim();
  }

  /** Puts spans and line breaks back. A sentinel that stood for nothing becomes U+FFFD, which no check lets through. */
  restore(output: string): string {
    return wrappedLike(this.lines, output).replace(
      /\p{Co}/gu,
      (character) =>
        this.hidden.get(character) ?? (this.sentinels.includes(character) ? "\uFFFD" : character),
    );
  }
}
