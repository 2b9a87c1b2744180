import { createHash } from "node:crypto";
import { InputError } from "../errors.js";
import { faultAt } from "../io/lines.js";
import { LONGEST_TEXT } from "../paraphrase/options.js";
import type { Notice } from "../paraphrase/result.js";
import { plainForm } from "../text/words.js";
import { type Example, rewordsInPlace } from "./documents/document.js";
import { Neighbours } from "./neighbours.js";
import { LabelWording } from "./novelty.js";
import { type NumberedBlock, numberedBlocks, type Part } from "./parts.js";
import { RowText } from "./row-text.js";

/** Reject a paraphrase if another label's nearest cosine beats its own label's by this. */
const CLEAR_LEAD = 0.15;
const LABELS_LISTED = 30;

export function nearerTo(label: string): Notice {
  return { reason: "other-label", message: `it is nearer to the examples of "${label}"` };
}

export interface Row extends NumberedBlock {
  row: number;
  example: Example;
}

/** Whether a block is an original example, of an intent that is to be reworded. */
export function isWanted(block: NumberedBlock): block is Row {
  const { intents } = block.part.document;
  return (
    block.row !== undefined &&
    (intents.length === 0 || intents.includes(block.example?.label ?? ""))
  );
}

export interface Label {
  /** Its examples, earlier additions included. */
  size: number;
  wording: LabelWording;
  /** Its rows, for as long as it has fewer examples than it is to be filled to. */
  rows: Row[];
}

/** A first pass over all files. It also finds broken rows before any generation. */
export class FileIndex {
  rows = 0;
  /** SHA-256 of the files' content. */
  hash = "";
  readonly labels = new Map<string, Label>();
  /** The rows in the files before each. */
  readonly before = new Map<Part, number>();
  /** Each labelled example, with its entities masked. */
  readonly examples: { text: string; label: string }[] = [];
  /** The first row with each text, or Infinity if no row that is reworded has it. */
  private readonly firstRows = new Map<string, number>();
  private readonly maskedForms = new Set<string>();
  private readonly neighbours = new Neighbours();

  private constructor(private readonly perLabel: number) {}

  static async of(parts: Part[], path: string, perLabel: number = 0): Promise<FileIndex> {
    const index = new FileIndex(perLabel);
    const hash = createHash("sha256");
    for await (const block of numberedBlocks(parts)) {
      const { example, row, part } = block;
      hash.update(block.write([]));
      if (!index.before.has(part)) index.before.set(part, index.rows);
      index.rows = row ?? index.rows;
      if (example && example.text.length > LONGEST_TEXT) {
        const cause = `the text is past the limit of ${LONGEST_TEXT} characters`;
        throw faultAt(part.path, example.line, cause);
      }
      if (example && !rewordsInPlace(part.document)) index.note(block, example);
    }
    index.hash = hash.digest("hex");
    index.checkLabels(parts, path);
    return index;
  }

  /** Whether an earlier row has the same text, and so would get the same paraphrases. */
  repeats({ text }: RowText, row: number): boolean {
    const form = plainForm(text);
    return form !== "" && (this.firstRows.get(form) ?? row) < row;
  }

  /** Whether an example is the same as a masked text, but for case, punctuation and entities. */
  has(masked: string): boolean {
    return this.maskedForms.has(plainForm(masked));
  }

  /** Another label to whose examples a masked text is clearly nearer, by TF-IDF. */
  rivalOf(masked: string, label: string | undefined): string | undefined {
    if (!label || this.labels.size < 2) return undefined;
    const cosines = this.neighbours.nearest(masked);
    const bar = (cosines.get(label) ?? 0) + CLEAR_LEAD;
    return [...cosines].find(([, cosine]) => cosine > bar)?.[0];
  }

  private note(block: NumberedBlock, example: Example): void {
    const text = new RowText(example, block.part.document);
    const [form, masked] = [plainForm(text.text), text.masked()];
    // A row that --label excludes must not make a later, included row count as a repeat.
    const rank = isWanted(block) ? block.row : Infinity;
    this.firstRows.set(form, Math.min(rank, this.firstRows.get(form) ?? Infinity));
    this.maskedForms.add(plainForm(masked));
    if (!example.label) return;
    this.examples.push({ text: masked, label: example.label });
    this.neighbours.add(masked, example.label);
    const label = this.labels.get(example.label) ?? {
      size: 0,
      wording: new LabelWording(),
      rows: [],
    };
    this.labels.set(example.label, label);
    label.wording.add(masked);
    if (++label.size >= this.perLabel) label.rows = [];
    else if (isWanted(block)) label.rows.push(block);
  }

  private checkLabels(parts: Part[], path: string): void {
    const names = [...new Set(parts.flatMap(({ document }) => document.columns ?? []))];
    const columns = names.length > 0 ? ` Its columns are: ${names.join(", ")}.` : "";
    if (this.perLabel > 0 && this.labels.size === 0)
      throw new InputError(`${path} has no labels for --per-label.${columns}`);
    const intents = parts.flatMap(({ document }) => document.intents);
    const unknown = intents.find((intent) => !this.labels.has(intent));
    if (unknown === undefined) return;
    const listed =
      [...this.labels.keys()].slice(0, LABELS_LISTED).join(", ") +
      (this.labels.size > LABELS_LISTED ? ", …" : "");
    throw new InputError(`${path} has no label "${unknown}". Its labels are: ${listed}.${columns}`);
  }
}
