import type { Backend } from "../paraphrase/backend.js";
import {
  LARGEST_COUNT,
  type ParsedOptions,
  type Request,
  requestFor,
} from "../paraphrase/options.js";
import { TEXTS_PER_BATCH } from "../paraphrase/paraphraser.js";
import type { Notice, Paraphrase, ParaphraseResult } from "../paraphrase/result.js";
import { plainForm } from "../text/words.js";
import { rewordsInPlace } from "./documents/document.js";
import { type FileIndex, isWanted, nearerTo, type Row } from "./file-index.js";
import type { LabelCheck } from "./label-check.js";
import { mostNovel } from "./novelty.js";
import type { NumberedBlock } from "./parts.js";
import { RowText } from "./row-text.js";

const REPEATED_ROW = { reason: "repeated-row", message: "An earlier row has the same text." };
const IN_FILE = { reason: "in-file", message: "the file has it already" };
/** What a wholly new wording adds to the Judge's probability, in ranking. */
const NOVELTY_WEIGHT = 0.3;
/** To fill a label its rows are asked for this many times their share, since some fall short. */
const SURPLUS = 2;

export interface RowSettings {
  settings: ParsedOptions;
  /** Fills each label up to this many examples, in place of a count for each row. */
  perLabel?: number;
  /** Decides between labels, in place of TF-IDF. */
  checkLabel?: LabelCheck;
}

export interface Batch {
  results: Map<NumberedBlock, ParaphraseResult>;
  /** The masked forms of its additions, which a resumed run must know. */
  added: string[];
}

const textOf = ({ example, part }: Row): RowText => new RowText(example, part.document);

/** A result without the paraphrases that have a fault. The first fault explains its shortfall. */
function without(result: ParaphraseResult, faults: (Notice | undefined)[]): ParaphraseResult {
  return {
    ...result,
    paraphrases: result.paraphrases.filter((_, at) => !faults[at]),
    shortfall: result.shortfall ?? faults.find(Boolean) ?? null,
  };
}

function formOf(row: Row, paraphrase: string): string {
  return plainForm(textOf(row).masked(paraphrase));
}

/** Drops the paraphrases whose forms `seen` has, and adds the others' to it. */
function unseen(row: Row, result: ParaphraseResult, seen: Set<string>): ParaphraseResult {
  if (rewordsInPlace(row.part.document)) return result;
  const repeats = ({ text }: Paraphrase): boolean => seen.size === seen.add(formOf(row, text)).size;
  return without(
    result,
    result.paraphrases.map((one) => (repeats(one) ? IN_FILE : undefined)),
  );
}

/** Paraphrases rows, and checks each result against the other rows. */
export class RowParaphraser {
  /** The masked forms of all additions so far. */
  readonly added = new Set<string>();
  /** By row, for the labels that have been filled. */
  private readonly planned = new Map<number, ParaphraseResult>();

  constructor(
    private readonly backend: Backend,
    private readonly index: FileIndex,
    private readonly options: RowSettings,
  ) {}

  /** A result for each row that is to gain paraphrases, as its file would hold them. */
  async paraphrase(blocks: NumberedBlock[]): Promise<Batch> {
    const { perLabel, settings } = this.options;
    const rows = blocks.filter(isWanted);
    const found: (ParaphraseResult | undefined)[] = perLabel
      ? []
      : await this.resultsOf(rows, settings.count);
    if (perLabel) for (const row of rows) found.push(await this.plannedFor(row, perLabel));
    const batch: Batch = { results: new Map(), added: [] };
    for (const [at, row] of rows.entries()) {
      if (!found[at]) continue;
      const [result, text] = [unseen(row, found[at], this.added), textOf(row)];
      const paraphrases = result.paraphrases.map((one) => ({
        ...one,
        text: text.written(one.text),
      }));
      batch.results.set(row, { ...result, paraphrases });
      if (rewordsInPlace(row.part.document)) continue;
      batch.added.push(...result.paraphrases.map((one) => formOf(row, one.text)));
    }
    return batch;
  }

  /** A label is filled as a whole when its first row is met, so a shard or a resumed run agrees. */
  private async plannedFor(
    { row, example }: Row,
    perLabel: number,
  ): Promise<ParaphraseResult | undefined> {
    const label = this.index.labels.get(example.label ?? "");
    if (!label?.rows.length) return undefined;
    if (!this.planned.has(row)) {
      const { rows, size, wording } = label;
      const count = Math.ceil((SURPLUS * (perLabel - size)) / rows.length) + 1;
      const found = await this.resultsOf(rows, Math.min(count, LARGEST_COUNT));
      const seen = new Set<string>();
      const offers = found.map((result, at) => unseen(rows[at], result, seen).paraphrases);
      const masked = offers.map((own, at) => own.map(({ text }) => textOf(rows[at]).masked(text)));
      const chosen = mostNovel(masked, perLabel - size, wording);
      const filled = size + chosen.flat().length;
      const message = `"${example.label}" has ${filled} of ${perLabel} examples.`;
      const shortfall = filled < perLabel ? { reason: "label-not-filled", message } : null;
      for (const [at, result] of found.entries()) {
        const paraphrases = chosen[at].map((rank) => offers[at][rank]);
        this.planned.set(rows[at].row, { ...result, paraphrases, shortfall });
      }
    }
    return this.planned.get(row);
  }

  private async resultsOf(rows: Row[], count: number): Promise<ParaphraseResult[]> {
    const results: ParaphraseResult[] = [];
    for (let start = 0; start < rows.length; start += TEXTS_PER_BATCH) {
      const batch = rows.slice(start, start + TEXTS_PER_BATCH);
      const faults = batch.map((row) => this.faultOf(row));
      const asked = batch.filter((_, place) => !faults[place]);
      const requests = asked.map((row) => this.requestOf(row, count));
      const answers = await this.backend.run(requests, this.options.settings.signal);
      for (const [place, row] of batch.entries()) {
        const at = asked.indexOf(row);
        const shortfall = faults[place] ?? null;
        const none = { source: row.example.text, paraphrases: [], shortfall, warnings: [] };
        results.push(at < 0 ? none : await this.checked(row, requests[at], answers[at]));
      }
    }
    return results;
  }

  private faultOf(row: Row): Notice | undefined {
    const { fault, entities } = row.example;
    return this.index.repeats(textOf(row), row.row) ? REPEATED_ROW : (fault ?? entities?.fault);
  }

  private requestOf(row: Row, count: number): Request {
    const { settings, checkLabel } = this.options;
    const { example, part } = row;
    const text = textOf(row);
    const wording = this.index.labels.get(example.label ?? "")?.wording;
    return {
      ...requestFor(text.text, { ...settings, count, keep: [...settings.keep, ...text.keep] }),
      wrapped: part.document.kind === "markdown",
      guard: example.guard,
      veto: (one) => {
        const masked = text.masked(one);
        if (this.index.has(masked)) return IN_FILE;
        const rival = checkLabel ? undefined : this.index.rivalOf(masked, example.label);
        return example.entities?.faultIn(one) ?? (rival ? nearerTo(rival) : undefined);
      },
      bonus: wording && ((one) => NOVELTY_WEIGHT * wording.novelty(text.masked(one))),
    };
  }

  /** The pipeline skips the veto for raw texts and those of several sentences, so it is repeated. */
  private async checked(
    row: Row,
    { veto }: Request,
    result: ParaphraseResult,
  ): Promise<ParaphraseResult> {
    const { label } = row.example;
    const masked = result.paraphrases.map(({ text }) => textOf(row).masked(text));
    const rivals = label ? await this.options.checkLabel?.(masked, label) : undefined;
    return without(
      result,
      result.paraphrases.map(({ text }, at) => veto?.(text) ?? rivals?.[at]),
    );
  }
}
