import { replaceSpans, type Span } from "./spans.js";
import { unwrapped, wrappedLike } from "./wrapping.js";

/** A text as model input, with a sentinel in place of each protected span. */
export class MaskedText {
  readonly text: string;
  private readonly hidden: Map<string, string>;
  /** `text`, with the original's line breaks. */
  private readonly lines: string;

  /** Equal spans share a sentinel. Once sentinels run out, spans stay for the model to copy. */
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

  /** Restores spans and line breaks. An unassigned sentinel becomes U+FFFD, which checks reject. */
  restore(output: string): string {
    return wrappedLike(this.lines, output).replace(
      /\p{Co}/gu,
      (character) =>
        this.hidden.get(character) ?? (this.sentinels.includes(character) ? "\uFFFD" : character),
    );
  }
}
