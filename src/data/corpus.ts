/** Sentences that mean the same. The first is the source; a pair is a group of two. */
export interface Group {
  sentences: string[];
}

/** What a file held, and the rows of it that could not be used. */
export class Corpus {
  readonly groups: Group[] = [];
  /** For each cause, the lines that it left out. */
  readonly skipped = new Map<string, number[]>();

  constructor(readonly path: string) {}

  /** Takes a row, with runs of white space collapsed, unless fewer than two of its sentences have text. */
  add(texts: string[], line: number): void {
    const sentences = texts.map((text) => text.replace(/\s+/g, " ").trim()).filter((text) => text !== "");
    if (sentences.length >= 2) this.groups.push({ sentences });
    else this.skip("with fewer than two sentences", line);
  }

  /** `cause` completes the phrase "3 rows ...". */
  skip(cause: string, line: number): void {
    if (!this.skipped.get(cause)?.push(line)) this.skipped.set(cause, [line]);
  }

  /** A line for each cause, such as "2 rows with fewer than two sentences (lines 4, 9)". */
  omissions(): string[] {
    return [...this.skipped].map(([cause, lines]) => {
      const plural = lines.length === 1 ? "" : "s";
      const shown = lines.slice(0, 10).join(", ") + (lines.length > 10 ? ", …" : "");
      return `${lines.length} row${plural} ${cause} (line${plural} ${shown})`;
    });
  }
}
