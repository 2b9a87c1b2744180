/** Rasa's `[value](entity)`, `[value]{…}` and `[value][{…}, {…}]`. */
const ANNOTATION =
  /\[([^[\]]+)\](?:\([^()]*\)|\{[^{}]*\}|\[\s*\{[^{}]*\}(?:\s*,\s*\{[^{}]*\})*\s*\])/g;

/** A text with each annotation reduced to `[value]`, so that the checks ignore the markup. */
export class AnnotatedText {
  readonly text: string;
  private readonly annotations = new Map<string, string>();

  constructor(annotated: string) {
    this.text = annotated.replace(ANNOTATION, (annotation, value: string) => {
      // Append "_" until it differs from other annotations of the value and from literal text.
      let bracketed = `[${value}]`;
      while (
        (this.annotations.get(bracketed) ?? annotation) !== annotation ||
        annotated.replace(ANNOTATION, "").includes(bracketed)
      )
        bracketed = `[${bracketed.slice(1, -1)}_]`;
      this.annotations.set(bracketed, annotation);
      return bracketed;
    });
  }

  get values(): string[] {
    return [...this.annotations.keys()];
  }

  /** A paraphrase of `text`, with each annotation back on its value. */
  annotate(paraphrase: string): string {
    return paraphrase.replace(
      /\[[^[\]]+\]/g,
      (bracketed) => this.annotations.get(bracketed) ?? bracketed,
    );
  }
}
