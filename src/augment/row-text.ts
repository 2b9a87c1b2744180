import { occurrences, replaceSpans } from "../text/spans.js";
import { AnnotatedText } from "./documents/annotations.js";
import type { Document, Example } from "./documents/document.js";

/** An example as the model reads it, and the way back to what its file holds. */
export class RowText {
  readonly text: string;
  /** What must stay of it. */
  readonly keep: string[];
  private readonly annotated: AnnotatedText | undefined;

  constructor(
    private readonly example: Example,
    { kind }: Document,
  ) {
    this.annotated = kind === "rasa" ? new AnnotatedText(example.text) : undefined;
    this.text = this.annotated?.text ?? example.text;
    this.keep = [example.keep, this.annotated?.values, example.entities?.values].flatMap(
      (phrases) => phrases ?? [],
    );
  }

  written(paraphrase: string): string {
    return this.annotated?.annotate(paraphrase) ?? paraphrase;
  }

  /** Without its entities' values. Two texts that differ only in those teach a classifier the same. */
  masked(paraphrase: string = this.text): string {
    return (this.example.entities?.values ?? []).reduce(
      (partly, value) => replaceSpans(partly, occurrences(partly, value), () => "entity"),
      this.annotated?.masked(paraphrase) ?? paraphrase,
    );
  }
}
