import { stat } from "node:fs/promises";
import { stringify } from "csv-stringify/sync";
import { messageOf } from "../errors.js";

/** A workbook is unpacked and parsed whole. */
const LARGEST_MEGABYTES = 20;
/** Text that a spreadsheet would run. A signed number or a handle is not. */
const FORMULA = /^=|^[-+@]\s*\S*[(!|]/;

/** The rows of an Excel workbook's one sheet, each as a record of CSV. Formulas give their values. */
export async function recordsOfWorkbook(path: string, escapeFormulas: boolean): Promise<string[]> {
  if ((await stat(path)).size > LARGEST_MEGABYTES * 1e6)
    throw new Error(`a workbook's limit is ${LARGEST_MEGABYTES} MB; save it as CSV`);
  const { default: readWorkbook } = await import("read-excel-file/node");
  const sheets = await readWorkbook(path, { trim: false }).catch((error) => {
    throw new Error(`it is not an Excel workbook, or has a password (${messageOf(error)})`);
  });
  const filled = sheets.filter(({ data }) => data.length > 0);
  if (filled.length > 1) {
    const names = filled.map(({ sheet }) => `"${sheet}"`).join(", ");
    throw new Error(`it has several sheets (${names}); save the one to read as a file of its own`);
  }
  const cast = {
    boolean: (value: boolean): string => String(value).toUpperCase(),
    date: (value: Date): string => value.toISOString().replace(/(T00:00:00)?\.000Z$/, ""),
  };
  const dialect = { cast, eof: false, quoted_match: /[\r\n]/ };
  const inert = (cell: unknown): unknown =>
    escapeFormulas && typeof cell === "string" && FORMULA.test(cell) ? `'${cell}` : cell;
  return (filled[0]?.data ?? []).map((row) => stringify([row.map(inert)], dialect));
}
