import { findSpans, occurrences, type Span } from "../text/spans.js";

/** Whether a protected span occurs more or less often than in the source, or tags change order. */
export function altersSpans(source: string, spans: Span[], candidate: string): boolean {
  const distinct = [...new Map(spans.map((span) => [span.text, span])).values()];
  if (
    distinct.some(
      ({ text }) => occurrences(candidate, text).length !== occurrences(source, text).length,
    )
  )
    return true;
  const tags = (text: string): string =>
    distinct
      .filter(({ kind }) => kind === "markup")
      .flatMap((tag) => occurrences(text, tag.text))
      .sort((a, b) => a.start - b.start)
      .map((tag) => tag.text)
      .join();
  return tags(candidate) !== tags(source);
}

/** The numbers, names, rare words and markup of the candidate that the source lacks. */
export function inventedSpans(source: string, candidate: string, english: boolean): Span[] {
  return findSpans(candidate, { english, labels: false }).filter(({ text, kind }) =>
    // A name may gain its capital, and two of the source's names may come to stand side by side.
    kind === "name"
      ? text
          .split(/[ -]/)
          .some((word) => occurrences(source, word, { ignoreCase: true }).length === 0)
      : occurrences(source, text).length === 0,
  );
}
