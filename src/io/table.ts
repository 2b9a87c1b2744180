// The records of a CSV or TSV file, one at a time, each with the bytes that it was written in.
import { CsvError, parse } from "csv-parse/sync";
import { faultAt, type Line, type LineQueue } from "./lines.js";

const DELIMITERS = [",", "\t", ";", "|"];
/** How far down the header is looked for, since a title or notes may stand above it. */
const HEADER_LINES = 20;
/** A quote still open after this many lines is treated as unclosed. */
const LONGEST_RECORD_LINES = 500;
/** Stands for the delimiter of a table with one column, in which a comma is text. */
const NO_DELIMITER = "\u001F";

export interface Cell {
  value: string;
  quoted: boolean;
}

export interface TableRecord extends Line {
  cells: Cell[];
}

export interface Header {
  /** With one column, the usual one for the file's ending. */
  delimiter: string;
  names: string[];
  /** The lines above it. */
  above: Line[];
  record: TableRecord;
}

/** Undefined if a quote is still open, and null if one closes in the middle of a cell. */
function cellsOf(text: string, delimiter: string): Cell[] | undefined | null {
  // The parser is slow to start, and most lines have no quote, or one pair around each cell.
  if (!text.includes('"'))
    return text === "" ? [] : text.split(delimiter).map((value) => ({ value, quoted: false }));
  const enclosed = /^".*"$/s.test(text) ? text.slice(1, -1).split(`"${delimiter}"`) : ['"'];
  if (!enclosed.some((value) => value.includes('"')))
    return enclosed.map((value) => ({ value, quoted: true }));
  const attempt = (relaxed: boolean): Cell[] | string => {
    try {
      const cast = (value: string, { quoting }: { quoting: boolean }): Cell => ({
        value,
        quoted: quoting,
      });
      // Spaces around quotes are padding. Elsewhere they belong to their cell.
      const trim = text.includes(`${delimiter} "`) || text.includes(`" ${delimiter}`);
      const [cells = []] = parse(text, {
        delimiter,
        record_delimiter: "\0",
        relax_quotes: relaxed,
        trim,
        cast,
      });
      return cells as unknown as Cell[];
    } catch (error) {
      if (error instanceof CsvError) return error.code;
      throw error;
    }
  };
  const strict = attempt(false);
  // A quote inside a bare cell, as in `a 5" screen`, is text.
  const found = strict === "INVALID_OPENING_QUOTE" ? attempt(true) : strict;
  if (typeof found !== "string") return found;
  return found === "CSV_QUOTE_NOT_CLOSED" ? undefined : null;
}

function joined(lines: Line[]): string {
  return lines
    .map(({ text, ending }, index) => (index < lines.length - 1 ? text + ending : text))
    .join("");
}

/** Whether a line would be a full row if its quotes were text. In prose a space follows a comma. */
function isRow(line: string, delimiter: string, width: number): boolean {
  const cells = line.split(delimiter).filter((cell, at) => at === 0 || !cell.startsWith(" "));
  return width > 1 && cells.length === width && /\p{L}{3}/u.test(line);
}

/** TSV is often unquoted, so there quotes that are malformed or span rows are read as text. */
async function nextRecord(
  queue: LineQueue,
  delimiter: string,
  width: number,
): Promise<TableRecord | undefined> {
  const [first] = await queue.peek(1);
  if (!first) return undefined;
  for (let count = 1; count <= LONGEST_RECORD_LINES; count++) {
    const lines = await queue.peek(count);
    if (lines.length < count) break;
    if (count > 1 && !lines[count - 1].text.includes('"')) continue;
    const text = joined(lines);
    const cells = cellsOf(text, delimiter);
    if (cells === undefined) continue;
    const hasTab = delimiter === "\t" && cells?.some(({ value }) => value.includes("\t"));
    const swallows =
      count > 1 && (hasTab || lines.every(({ text }) => isRow(text, delimiter, width)));
    if (cells === null || swallows) break;
    queue.take(count);
    return { ...first, text, ending: lines[count - 1].ending, cells };
  }
  if (delimiter !== "\t") {
    const remedy = 'Put the cell in quotes, and write each of its own as ""';
    throw faultAt(
      queue.path,
      first.number,
      `a quote is left open or stands inside a cell. ${remedy}`,
    );
  }
  queue.take(1);
  return { ...first, cells: first.text.split("\t").map((value) => ({ value, quoted: false })) };
}

/** The records that follow the header. */
export async function* recordsOf(
  queue: LineQueue,
  { delimiter, names }: Header,
): AsyncGenerator<TableRecord> {
  const next = (): Promise<TableRecord | undefined> =>
    nextRecord(queue, names.length > 1 ? delimiter : NO_DELIMITER, names.length);
  // Empty cells past the header's are padding if every row has them. Otherwise a cell was split.
  let [padded, exact]: (number | undefined)[] = [];
  for (let record = await next(); record; record = await next()) {
    const extra = record.cells.slice(names.length);
    const filled = record.cells.some(({ value }) => value.trim() !== "");
    if (filled && extra.length === 0) exact ??= record.number;
    if (filled && extra.length > 0 && extra.every(({ value }) => value.trim() === ""))
      padded ??= record.number;
    if (padded && exact) {
      const remedy = "put a cell that holds the delimiter in quotes";
      throw faultAt(
        queue.path,
        padded,
        `it has more cells than the header and line ${exact}; ${remedy}`,
      );
    }
    yield record;
  }
}

type Reading = Omit<Header, "above">;

const filled = ({ names }: Reading): number => names.filter(Boolean).length;

/** Whether a line is more likely a row under an earlier header than a header under a title. */
function liesInTable(reading: Reading, readings: Reading[]): boolean {
  const { delimiter, names, record } = reading;
  const above = readings.filter(
    (other) => other.delimiter === delimiter && other.record.number < record.number,
  );
  const alike = above.filter(
    (other) => other.names.length === names.length && filled(other) >= Math.min(2, names.length),
  );
  const afterBlank = above.length > 0 && filled(above[above.length - 1]) === 0;
  const isHeaderLike = (other: Reading): boolean =>
    other.names.length > 1 && !other.names.some((name) => name.includes(" "));
  return (
    alike.length > 0 &&
    (!afterBlank || alike.some(isHeaderLike) || names.some((name) => /[.?!]$/.test(name)))
  );
}

/**
 * Consumes the header: the first line that `fits`, preferably with several columns, else the
 * first with several. With `guessing`, a row of data might fit too, as one labelled "question".
 */
export async function takeHeader(
  queue: LineQueue,
  fits: (names: string[]) => boolean,
  { guessing = false }: { guessing?: boolean } = {},
): Promise<Header | undefined> {
  const lines = await queue.peek(HEADER_LINES);
  const own = /\.(tsv|tab)(\.gz)?$/i.test(queue.path) ? "\t" : ",";
  const readings = lines.flatMap((line) =>
    [own, ...DELIMITERS].map((delimiter) => {
      const cells = cellsOf(line.text, delimiter) ?? [];
      return {
        delimiter,
        names: cells.map(({ value }) => value.trim()),
        record: { ...line, cells },
      };
    }),
  );
  const named = readings.filter(({ names }) => fits(names));
  const fitting = named.filter((reading) => !guessing || !liesInTable(reading, readings));
  // Past the first line that fits with several columns, the lines are data.
  const best =
    fitting.find((reading) => filled(reading) > 1) ??
    fitting[0] ??
    readings.find((reading) => filled(reading) > 1) ??
    readings.find(filled);
  if (!best || filled(best) === 0) return undefined;
  const [gap, below] = lines.slice(best.record.number);
  const rival = named.find(
    (reading) => reading.record.number === below?.number && filled(reading) > 1,
  );
  if (rival && fitting.includes(best) && !/[\p{L}\p{N}]/u.test(gap.text)) {
    const remedy = "name the text's column with --column, or remove the title or the blank row";
    throw faultAt(
      queue.path,
      best.record.number,
      `either it or line ${below.number} could be the header; ${remedy}`,
    );
  }
  const delimiter = best.names.length > 1 ? best.delimiter : own;
  return { ...best, delimiter, above: queue.take(best.record.number).slice(0, -1) };
}
