// The records of a CSV or TSV file, one at a time, each with the bytes that it was written in.
import { CsvError, parse } from "csv-parse/sync";
import { faultAt, type Line, type LineQueue } from "./lines.js";

const DELIMITERS = [",", "\t", ";", "|"];
/** How far down the header is looked for, since a title or notes may stand above it. */
const HEADER_LINES = 20;
/** A quote still open after this many lines is treated as unclosed. */
const LONGEST_RECORD_LINES = 500;

export interface Cell {
  value: string;
  quoted: boolean;
}

export interface TableRecord extends Line {
  cells: Cell[];
}

export interface Header {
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

/** TSV is often unquoted, so there quotes that are malformed or span rows are read as text. */
async function nextRecord(queue: LineQueue, delimiter: string): Promise<TableRecord | undefined> {
  const [first] = await queue.peek(1);
  if (!first) return undefined;
  for (let count = 1; count <= LONGEST_RECORD_LINES; count++) {
    const lines = await queue.peek(count);
    if (lines.length < count) break;
    if (count > 1 && !lines[count - 1].text.includes('"')) continue;
    const text = joined(lines);
    const cells = cellsOf(text, delimiter);
    if (cells === undefined) continue;
    const swallows =
      delimiter === "\t" && count > 1 && cells?.some(({ value }) => value.includes("\t"));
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
  { delimiter }: Header,
): AsyncGenerator<TableRecord> {
  for (
    let record = await nextRecord(queue, delimiter);
    record;
    record = await nextRecord(queue, delimiter)
  )
    yield record;
}

/** Consumes the header: the first line that `fits`, preferably multi-column, else the widest. */
export async function takeHeader(
  queue: LineQueue,
  fits: (names: string[]) => boolean,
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
  const filled = ({ names }: { names: string[] }): number => names.filter(Boolean).length;
  const fitting = readings.filter(({ names }) => fits(names));
  // Past the first line that fits with several columns, the lines are data.
  const best =
    fitting.find((reading) => filled(reading) > 1) ??
    fitting[0] ??
    readings.toSorted((a, b) => filled(b) - filled(a))[0];
  if (!best || filled(best) === 0) return undefined;
  const [gap, below] = lines.slice(best.record.number);
  const rival = fitting.find(
    (reading) => reading.record.number === below?.number && filled(reading) > 1,
  );
  if (rival && !/[\p{L}\p{N}]/u.test(gap.text)) {
    const remedy = "name the text's column with --column, or remove the title or the blank row";
    throw faultAt(
      queue.path,
      best.record.number,
      `either it or line ${below.number} could be the header; ${remedy}`,
    );
  }
  // A one-column table has no delimiter to detect, so pick one that its rows do not contain.
  const unused = (delimiter: string): boolean =>
    readings.every((other) => other.delimiter !== delimiter || other.names.length <= 1);
  const delimiter = best.names.length > 1 ? best.delimiter : ([own, ";", "\t"].find(unused) ?? own);
  return { ...best, delimiter, above: queue.take(best.record.number).slice(0, -1) };
}
