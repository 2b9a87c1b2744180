import { InputError } from "../errors.js";

/** Sentences that mean the same. The first is the source; a pair is a group of two. */
export interface Group {
  id?: string;
  sentences: string[];
  /** Marks a row labelled as no paraphrase. Only a judge is given those. */
  different?: true;
  /** Whether the target is well formed, where the row says. Only a Judge reads it. */
  fluent?: boolean;
  /** The style of its targets, for a model that learns controls. */
  style?: string;
}

type Place = number | string;

/** A raw row of a file. `label`, if present, says whether it is a paraphrase. */
export interface Row {
  texts: string[];
  label?: unknown;
  fluency?: unknown;
  style?: string;
  id?: string;
}

// The words are those that spreadsheets write in English, German, French, Spanish, Portuguese,
// Italian, Dutch and Swedish.
const YES = /^(1([.,]0+)?|true|yes|wahr|vrai|verdadero|verdadeiro|vero|waar|sant)$/i;
const NO = /^(0([.,]0+)?|false|no|falsch|faux|falso|onwaar|falskt)$/i;

/** Whether a value says yes or no, if it says either. */
export function verdictOf(value: unknown): boolean | undefined {
  const text = String(value ?? "").trim();
  return YES.test(text) ? true : NO.test(text) ? false : undefined;
}

export const LABELLED_DIFFERENT = "labelled as no paraphrase";

/** What a file held, and the rows of it that could not be used. */
export class Corpus {
  readonly groups: Group[] = [];
  /** The rows labelled as no paraphrase, which also count as skipped. */
  readonly different: Group[] = [];
  /** Every row as it was found, usable or not. One that could not be parsed has no texts. */
  readonly rows: { texts: string[]; line: Place }[] = [];
  /** For each cause, the lines that it left out. */
  readonly skipped = new Map<string, Place[]>();

  /** `unit` is what locates a row in the file. */
  constructor(
    readonly path: string,
    private readonly unit: string = "line",
  ) {}

  /** Takes a row, with runs of white space collapsed, or notes why it cannot be used. */
  add({ texts, label = true, fluency, style, id }: Row, line: Place): void {
    this.rows.push({ texts, line });
    const verdict = String(label ?? "").trim();
    const sentences = texts
      .map((text) => text.normalize("NFC").replace(/\s+/g, " ").trim())
      .filter((text) => text !== "");
    const different = verdictOf(verdict) === false;
    const fluent = verdictOf(fluency);
    const rated = fluent === undefined ? {} : { fluent };
    if (verdict === "") this.skip("with an empty label", line);
    else if (verdictOf(verdict) === undefined)
      throw this.fault(line, `the label is "${verdict}", and must be 1 for a paraphrase or 0`);
    else if (sentences.length < 2) this.skip("with fewer than two sentences", line);
    else if (!different)
      this.groups.push({
        ...(id !== undefined && { id }),
        sentences,
        ...rated,
        ...(style && { style }),
      });
    else {
      this.different.push({ sentences, different, ...rated });
      this.skip(LABELLED_DIFFERENT, line);
    }
  }

  fault(line: Place, cause: string): InputError {
    return new InputError(`${this.path}, ${this.unit} ${line}: ${cause}.`);
  }

  /** `cause` completes the phrase "3 rows ...". */
  skip(cause: string, line: Place): void {
    if (!this.skipped.get(cause)?.push(line)) this.skipped.set(cause, [line]);
  }

  /** A line for each cause, such as "2 rows with fewer than two sentences (lines 4, 9)". */
  omissions(): string[] {
    return [...this.skipped].map(([cause, lines]) => {
      const plural = lines.length === 1 ? "" : "s";
      const shown = lines.slice(0, 10).join(", ") + (lines.length > 10 ? ", …" : "");
      return `${lines.length} row${plural} ${cause} (${this.unit}${plural} ${shown})`;
    });
  }
}

export function sentencesOf(groups: Group[]): string[] {
  return groups.flatMap((group) => group.sentences);
}
