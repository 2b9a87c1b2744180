import { stringify } from "csv-stringify/sync";
import { faultAt, LineQueue } from "../../io/lines.js";
import { type Cell, type Header, recordsOf, type TableRecord, takeHeader } from "../../io/table.js";
import { type Columns, chooseColumns, ORIGIN_COLUMN, textPlaces } from "./columns.js";
import {
  type Block,
  type Document,
  followedBy,
  NoExamples,
  type ReadOptions,
  verbatim,
} from "./document.js";
import { Entities } from "./entities.js";
import { edited, pairsAmong, pairsInTree, treeOfCell, wordListsIn } from "./offset-fields.js";

function written({ value, quoted }: Cell): string {
  return quoted ? `"${value.replaceAll('"', '""')}"` : value;
}

/** Rows of a CSV or TSV file, and the new rows that follow them in the same dialect. */
class Table {
  readonly columns: Columns;
  /** The number of columns, including `ORIGIN_COLUMN`. */
  private readonly width: number;
  private readonly allQuoted: boolean;

  constructor(
    private readonly path: string,
    private readonly header: Header,
    options: ReadOptions,
  ) {
    this.columns = chooseColumns(path, header.names, options);
    this.width = header.names.length + Number(this.columns.origin === undefined);
    this.allQuoted = header.record.cells.every(({ quoted }) => quoted);
  }

  /** Any title goes into the first shard only, so that every other shard has one line of header. */
  head(): Block[] {
    const { above, record } = this.header;
    return [
      verbatim(above.map(({ mark, text, ending }) => mark + text + ending).join("")),
      verbatim(record.mark + this.widened(record, ORIGIN_COLUMN) + record.ending, { heads: true }),
    ];
  }

  blockOf(record: TableRecord): Block {
    const { text, label, origin } = this.columns;
    const { names } = this.header;
    const values = record.cells.map(({ value }) => value.trim());
    if (record.text.trim() === "" && values.length <= 1)
      return verbatim(record.text + record.ending);
    const kept = this.widened(record, "");
    if (!values.some(Boolean) || names.every((name, index) => name === values[index]))
      return verbatim(kept + record.ending);
    if (values.length <= Math.max(text, label ?? 0) || values.slice(names.length).some(Boolean)) {
      const remedy =
        values.length > names.length ? "; put a cell that holds the delimiter in quotes" : "";
      throw faultAt(
        this.path,
        record.number,
        `the header has ${names.length} cells, and this row ${values.length}${remedy}`,
      );
    }
    const entities = this.entitiesOf(record);
    return {
      example: {
        entities,
        line: record.number,
        text: record.cells[text].value,
        label: label === undefined ? undefined : values[label],
        added: origin !== undefined && Boolean(values[origin]),
      },
      write: (additions, row) => {
        const rows = additions.map((addition) => this.rowOf(record, addition, row, entities));
        return followedBy(kept, rows, record.ending, this.header.record.ending);
      },
    };
  }

  /** Offsets may be columns of their own, or lie in a cell's JSON. */
  private entitiesOf({ cells }: TableRecord): Entities | undefined {
    const fields = cells.map(({ value }, cell) => ({
      name: this.header.names[cell] ?? "",
      // pandas writes whole numbers as 23.0 in a column that has gaps.
      value:
        cell !== this.columns.text && /^\s*\d{1,9}(\.0)?\s*$/.test(value) ? Number(value) : value,
      cell,
      offset: 0,
      length: value.length,
    }));
    const siblings = cells.map(({ value }) => value.trim());
    const own = pairsAmong(fields, "").map((pair) => ({ ...pair, siblings }));
    const trees = cells.map(({ value }, cell) =>
      cell === this.columns.text ? undefined : treeOfCell(value),
    );
    const nested = trees.flatMap((tree, cell) =>
      tree ? pairsInTree(tree, cell, fields[cell].name) : [],
    );
    const wordLists = trees.flatMap((tree) => (tree ? wordListsIn(tree) : []));
    return Entities.of(cells[this.columns.text].value, [...own, ...nested], wordLists);
  }

  /** The record's own bytes, and `filler` in each cell that it lacks. */
  private widened({ text, cells }: TableRecord, filler: string): string {
    const cell = this.header.delimiter + written({ value: filler, quoted: this.allQuoted });
    // In a table of one column the delimiter was text, and from now on needs quotes.
    const [only] = this.header.names.length === 1 ? cells : [];
    const needsQuotes = only && !only.quoted && text.includes(this.header.delimiter);
    return (
      (needsQuotes ? written({ ...only, quoted: true }) : text) +
      cell.repeat(Math.max(0, this.width - cells.length))
    );
  }

  private rowOf(
    { cells }: TableRecord,
    addition: string,
    row: number,
    entities?: Entities,
  ): string {
    const edits = entities?.editsFor(addition) ?? [];
    const { text, origin = this.width - 1 } = this.columns;
    const { delimiter } = this.header;
    const { quoted } = cells[text];
    // TSV that is read without quoting would keep the quotes that we put around a cell.
    const bare = delimiter === "\t" && !quoted && !/^"|[\t\r\n]/.test(addition);
    const dialect = { delimiter, quoted, quote: !bare, quoted_match: /[\r\n]/, eof: false };
    return Array.from({ length: this.width }, (_, index) => {
      if (index === text) return stringify([[addition]], { ...dialect, escape_formulas: true });
      if (index === origin) return written({ value: String(row), quoted: this.allQuoted });
      if (!cells[index]) return "";
      const value = edited(
        cells[index].value,
        edits.filter(({ cell }) => cell === index),
      );
      return written({ ...cells[index], value });
    }).join(delimiter);
  }
}

export async function openTable(path: string, options: ReadOptions): Promise<Document> {
  const fits = (names: string[]): boolean => textPlaces(names, options.column).length > 0;
  const guessing = options.column === undefined;
  const decoding = { encoding: options.encoding, escapeFormulas: true };
  const first = new LineQueue(path, decoding);
  const header = await takeHeader(first, fits, { guessing }).finally(() => first.close());
  if (!header) throw new NoExamples(`${path} is empty.`);
  const table = new Table(path, header, options);
  return {
    kind: "rows",
    intents: table.columns.intents,
    columns: header.names,
    async *blocks() {
      const queue = new LineQueue(path, decoding);
      try {
        await takeHeader(queue, fits, { guessing });
        yield* table.head();
        for await (const record of recordsOf(queue, header)) yield table.blockOf(record);
      } finally {
        await queue.close();
      }
    },
  };
}
