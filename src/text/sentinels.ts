import { replaceSpans, type Span } from "./spans.js";
import { unwrapped, wrappedLike } from "./wrapping.js";

/** A text as model input, with a sentinel in place of each protected span. */
export class MaskedText {
  readonly text: string;
  private readonly hidden: Map<string, string>;
  /** `text`, with the original's line breaks. */
  private readonly lines: string;
  /** The sentinels of the markup, in order. Undefined if equal arguments cannot be told apart. */
  private readonly ordered: string[] | undefined;

  /**
   * Equal spans share a sentinel, unless they are markup. Once sentinels run out, spans stay for
   * the model to copy.
   * A span for which `shown` gives a text gets that, and no sentinel.
   */
  constructor(
    original: string,
    spans: Span[],
    private readonly sentinels: string[],
    shown: (span: Span) => string | undefined = () => undefined,
  ) {
    const keyOf = ({ kind, start, text }: Span): string | number =>
      kind === "markup" ? start : text;
    const masked = spans.filter((span) => shown(span) === undefined);
    const distinct = [...new Map(masked.map((span) => [keyOf(span), span.text]))];
    const given = distinct.slice(0, sentinels.length);
    const sentinelOf = new Map(given.map(([key], index) => [key, sentinels[index]]));
    this.hidden = new Map(given.map(([, text], index) => [sentinels[index], text]));
    this.lines = replaceSpans(
      original,
      spans,
      (span) => shown(span) ?? sentinelOf.get(keyOf(span)) ?? span.text,
    );
    const markup = spans.filter(({ kind }) => kind === "markup");
    const copied = markup.filter(
      ({ start, text }) => !sentinelOf.has(start) && /^(%|\{[:!}])/.test(text),
    );
    const confusable = new Set(copied.map(({ text }) => text)).size < copied.length;
    this.ordered = confusable
      ? undefined
      : markup.flatMap(({ start }) => sentinelOf.get(start) ?? []);
    this.text = unwrapped(this.lines)
      .toWellFormed()
      .normalize("NFC")
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim();
  }

  /** Whether an output has the markup in its order, which equal tags do not show once restored. */
  keepsOrder(output: string): boolean {
    const { ordered } = this;
    const written = [...output].filter((character) => ordered?.includes(character));
    // Lost or repeated markup is for the guards to name.
    return (
      ordered !== undefined &&
      (written.length !== ordered.length || String(written) === String(ordered))
    );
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
