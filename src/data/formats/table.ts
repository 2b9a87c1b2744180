import { CsvError, parse } from "csv-parse/sync";
import { InputError } from "../../errors.js";
import { readText } from "../../system/files.js";
import { Corpus } from "../corpus.js";

/** Names of the source and target columns, in lower case and without spaces or underscores. */
const PAIR_COLUMNS = [
  ["source", "target"],
  ["question1", "question2"],
  ["sentence1", "sentence2"],
  ["text", "paraphrase"],
];
const LABEL_COLUMNS = ["isduplicate", "label"];
/** How far down the header is looked for, since a title or notes may stand above it. */
const HEADER_LINES = 20;

interface Header {
  /** The number of its line. */
  line: number;
  delimiter: string;
  width: number;
  source: number;
  target: number;
  label: number | undefined;
}

interface Cells {
  cells: string[];
  line: number;
}

function findHeader(lines: string[], path: string): Header {
  for (const [index, line] of lines.slice(0, HEADER_LINES).entries()) {
    for (const delimiter of ["\t", ",", ";", "|"]) {
      const [cells = []] = parse(line, { delimiter, relax_quotes: true, skip_records_with_error: true });
      const names = cells.map((cell) => cell.toLowerCase().replace(/[\s_"-]/g, ""));
      const pair = PAIR_COLUMNS.find((columns) => columns.every((name) => names.includes(name)));
      if (!pair) continue;
      const label = LABEL_COLUMNS.find((name) => names.includes(name));
      const twice = [...pair, label].find((name) => name && names.indexOf(name) !== names.lastIndexOf(name));
      if (twice) throw new InputError(`${path}, line ${index + 1}: two columns are named "${twice}".`);
      const [source, target] = pair.map((name) => names.indexOf(name));
      return {
        line: index + 1,
        delimiter,
        width: names.length,
        source,
        target,
        label: label ? names.indexOf(label) : undefined,
      };
    }
  }
  const expected = PAIR_COLUMNS.map((pair) => pair.join(" and ")).join(", or ");
  const first = lines.find((line) => line.trim() !== "")?.slice(0, 200);
  throw new InputError(`${path} needs a header with the columns ${expected}. Its first line is: ${first}`);
}

/** Parses the lines under the header with their quotes. Each row gets the line on which it starts. */
function quotedRows(lines: string[], { delimiter, line: above }: Header, strict: boolean, corpus: Corpus): Cells[] {
  const rows: Cells[] = [];
  let line = above + 1;
  try {
    parse(lines.slice(above).join("\n"), {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      ltrim: !strict,
      on_record: (cells: string[], info) => {
        rows.push({ cells, line });
        line = above + info.lines + 1;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw corpus.fault(
      line,
      'a quote is left open or stands inside a cell. Put the cell in quotes, and write each of its own as ""',
    );
  }
  return rows;
}

/**
 * Spreadsheets quote tab-separated cells, and GLUE does not. Quotes count as such only if all of them are
 * well formed and none encloses both a tab and a line break, so a stray one never swallows rows.
 */
function tabRows(lines: string[], header: Header, corpus: Corpus): Cells[] {
  try {
    const rows = quotedRows(lines, header, true, corpus);
    if (!rows.some(({ cells }) => cells.some((cell) => cell.includes("\t") && cell.includes("\n")))) return rows;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return lines.map((line, index) => ({ cells: line.split("\t"), line: index + 1 })).slice(header.line);
}

/** Pairs in CSV or TSV, Quora's files from Kaggle and GLUE among them. */
export async function readTable(path: string): Promise<Corpus> {
  const corpus = new Corpus(path);
  const text = await readText(path);
  if (text.trim() === "") return corpus;
  const lines = text.split(text.includes("\n") ? /\r*\n/ : "\r");
  const header = findHeader(lines, path);
  const { source, target, label, width } = header;
  const rows = header.delimiter === "\t" ? tabRows(lines, header, corpus) : quotedRows(lines, header, false, corpus);
  const filled = (cell: string): boolean => cell.trim() !== "";
  const names = lines[header.line - 1].split(header.delimiter);
  for (const { cells, line } of rows) {
    if (!cells.some(filled)) continue;
    if (cells.length <= Math.max(source, target, label ?? 0) || cells.slice(width).some(filled)) {
      corpus.skip(`without the header's ${width} cells`, line);
    } else if ([source, target].every((column) => cells[column] === names[column]?.replaceAll('"', ""))) {
      corpus.skip("repeating the header", line);
    } else {
      corpus.add(
        { texts: [cells[source], cells[target]], label: label === undefined ? undefined : cells[label] },
        line,
      );
    }
  }
  return corpus;
}
