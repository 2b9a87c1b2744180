/** Rasa's `[value](entity)`, `[value]{…}` and `[value][{…}, {…}]`. */
const ANNOTATION =
  /\[([^[\]]+)\](?:\([^()]*\)|\{[^{}]*\}|\[\s*\{[^{}]*\}(?:\s*,\s*\{[^{}]*\})*\s*\])/g;

/** A text whose annotated values are set in brackets alone, so that the checks read only its words. */
export class AnnotatedText {
  readonly text: string;
  private readonly annotations = new Map<string, string>();

  constructor(annotated: string) {
    this.text = annotated.replace(ANNOTATION, (annotation, value: string) => {
      // One value may be annotated in two ways, and brackets that stood in the text before are no annotation.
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
