import { replaceSpans, type Span } from "./spans.js";
import { unwrapped, wrappedLike } from "./wrapping.js";

/** A text as model input, with a sentinel in place of each protected span. */
export class MaskedText {
  readonly text: string;
  private readonly hidden: Map<string, string>;
  /** `text`, with the original's line breaks. */
  private readonly lines: string;

  /**
   * Equal spans share a sentinel. Once sentinels run out, spans stay for the model to copy.
   * A span for which `shown` gives a text gets that, and no sentinel.
   */
  constructor(
    original: string,
    spans: Span[],
    private readonly sentinels: string[],
    shown: (span: Span) => string | undefined = () => undefined,
  ) {
    const masked = spans.filter((span) => shown(span) === undefined);
    const distinct = [...new Set(masked.map(({ text }) => text))].slice(0, sentinels.length);
    this.hidden = new Map(distinct.map((text, index) => [sentinels[index], text]));
    this.lines = replaceSpans(
      original,
      spans,
      (span) => shown(span) ?? sentinels[distinct.indexOf(span.text)] ?? span.text,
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
