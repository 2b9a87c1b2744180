import { plainForm } from "../../text/words.js";

/** Rasa's `[value](entity)`, `[value]{…}` and `[value][{…}, {…}]`. */
const ANNOTATION =
  /\[([^[\]]+)\](?:\([^()]*\)|\{[^{}]*\}|\[\s*\{[^{}]*\}(?:\s*,\s*\{[^{}]*\})*\s*\])/g;
const BRACKETED = /\[[^[\]]+\]/g;

/** An annotation's entity, with any role and group, or undefined if Rasa could not read it. */
function entityOf(annotation: string): string | undefined {
  const markup = annotation.slice(annotation.indexOf("]") + 1);
  if (markup.startsWith("(")) return markup.slice(1, -1).split(":")[0].trim() || undefined;
  try {
    const entities: Record<string, unknown>[] = [JSON.parse(markup)].flat();
    const names = entities.flatMap(({ entity, role, group }) => [entity, role, group]);
    return entities.every(({ entity }) => entity) ? names.filter(Boolean).join(" ") : undefined;
  } catch {
    return undefined;
  }
}

/** Why an edited text does not annotate what its source does, if it does not. Values may differ. */
export function annotationFault(source: string, edited: string): string | undefined {
  const entitiesOf = (text: string): (string | undefined)[] =>
    (text.match(ANNOTATION) ?? []).map(entityOf).sort();
  const strays = (text: string): number =>
    text.replace(ANNOTATION, "").replace(/[^[\]]/g, "").length +
    entitiesOf(text).filter((entity) => entity === undefined).length;
  if (strays(edited) > strays(source)) return "it has a broken annotation";
  const present = entitiesOf(edited);
  for (const entity of entitiesOf(source)) {
    if (!present.includes(entity)) return `it loses an annotation of "${entity}"`;
    present.splice(present.indexOf(entity), 1);
  }
  return undefined;
}

export function withoutAnnotations(text: string): string {
  return text.replace(ANNOTATION, "$1");
}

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
    return paraphrase.replace(BRACKETED, (value) => this.annotations.get(value) ?? value);
  }

  /** The same, with one word for each value that tells only its entity. */
  masked(paraphrase: string): string {
    return paraphrase.replace(BRACKETED, (value) => {
      const annotation = this.annotations.get(value);
      return annotation ? `entity${plainForm(entityOf(annotation) ?? "")}` : value;
    });
  }
}
