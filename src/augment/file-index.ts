import { createHash } from "node:crypto";
import { InputError } from "../errors.js";
import { faultAt } from "../io/lines.js";
import { LONGEST_TEXT } from "../paraphrase/options.js";
import type { Notice } from "../paraphrase/result.js";
import { plainForm } from "../text/words.js";
import { AnnotatedText } from "./documents/annotations.js";
import { type Block, type Document, type Example, rewordsInPlace } from "./documents/document.js";
import { Neighbours } from "./neighbours.js";

/** Reject a paraphrase if another label's nearest cosine beats its own label's by this. */
const CLEAR_LEAD = 0.15;
const LABELS_LISTED = 30;

/** A block with the number of its row, counted from 1. Only original examples are rows. */
export interface NumberedBlock extends Block {
  row: number | undefined;
}

export async function* numberedBlocks(document: Document): AsyncGenerator<NumberedBlock> {
  let rows = 0;
  for await (const block of document.blocks())
    yield { ...block, row: block.example && !block.example.added ? ++rows : undefined };
}

/** A first pass over the whole file. It also finds broken rows before any generation. */
export class FileIndex {
  rows = 0;
  /** SHA-256 of the file's content. */
  hash = "";
  /** The first row with each text, or Infinity if no row that is reworded has it. */
  private readonly firstRows = new Map<string, number>();
  private readonly labels = new Set<string>();
  private readonly neighbours = new Neighbours();

  private constructor(private readonly document: Document) {}

  static async of(document: Document, path: string): Promise<FileIndex> {
    const index = new FileIndex(document);
    const hash = createHash("sha256");
    for await (const { example, row, write } of numberedBlocks(document)) {
      hash.update(write([], 0));
      index.rows = row ?? index.rows;
      if (example && example.text.length > LONGEST_TEXT)
        throw faultAt(
          path,
          example.line,
          `the text is past the limit of ${LONGEST_TEXT} characters`,
        );
      if (example && !rewordsInPlace(document)) index.note(example, row);
    }
    index.hash = hash.digest("hex");
    const unknown = document.intents.find((intent) => !index.labels.has(intent));
    if (unknown === undefined) return index;
    const listed =
      [...index.labels].slice(0, LABELS_LISTED).join(", ") +
      (index.labels.size > LABELS_LISTED ? ", …" : "");
    const columns = document.columns ? ` Its columns are: ${document.columns.join(", ")}.` : "";
    throw new InputError(`${path} has no label "${unknown}". Its labels are: ${listed}.${columns}`);
  }

  /** Whether an earlier row has the same text, and so would get the same paraphrases. */
  repeats({ text }: Example, row: number): boolean {
    const form = plainForm(this.wordsOf(text));
    return form !== "" && (this.firstRows.get(form) ?? row) < row;
  }

  /** Returns a check that gives the reason to reject a paraphrase of this example, if any. */
  vetoFor({ label }: Example): (paraphrase: string) => Notice | undefined {
    return (paraphrase) => {
      if (this.firstRows.has(plainForm(paraphrase)))
        return { reason: "in-file", message: "the file has it already" };
      if (!label || this.labels.size < 2) return undefined;
      const cosines = this.neighbours.nearest(paraphrase);
      const bar = (cosines.get(label) ?? 0) + CLEAR_LEAD;
      const rival = [...cosines].find(([, cosine]) => cosine > bar);
      return (
        rival && { reason: "other-label", message: `it is nearer to the examples of "${rival[0]}"` }
      );
    };
  }

  private wordsOf(text: string): string {
    return this.document.kind === "rasa" ? new AnnotatedText(text).text : text;
  }

  private note({ text, label }: Example, row: number = Infinity): void {
    const words = this.wordsOf(text);
    const form = plainForm(words);
    // A row that --label excludes must not make a later, included row count as a repeat.
    const rank =
      this.document.intents.length === 0 || this.document.intents.includes(label ?? "")
        ? row
        : Infinity;
    this.firstRows.set(form, Math.min(rank, this.firstRows.get(form) ?? Infinity));
    if (!label) return;
    this.labels.add(label);
    this.neighbours.add(words, label);
  }
}
