// The spreadsheet in which a person accepts, edits or turns down each proposal.
import { stringify } from "csv-stringify/sync";
import { InputError } from "../../errors.js";
import { BYTE_ORDER_MARK, faultAt, LineQueue } from "../../io/lines.js";
import { recordsOf, takeHeader } from "../../io/table.js";
import { placesOf } from "./columns.js";

const COLUMNS = ["accept", "paraphrase", "source", "label", "row", "meaning", "change"] as const;
const NEEDED = ["accept", "paraphrase", "source", "row"];
const YES = /^(y|yes|x|1|1\.0|true|ok|accept(ed)?|[✓✔])$/i;
const NO = /^(|n|no|0|0\.0|false|-|reject(ed)?)$/i;

export interface Proposal {
  row: number;
  source: string;
  paraphrase: string;
}

/** Excel reads a CSV file as UTF-8 only if it has a byte-order mark. */
export const REVIEW_HEADER = `${BYTE_ORDER_MARK}${COLUMNS.join()}\r\n`;

export function reviewRows(
  proposals: (Proposal & { label?: string; meaning: number | null; change: number })[],
): string {
  const dialect = { columns: [...COLUMNS], record_delimiter: "windows", quoted_match: /[\r\n]/ };
  return stringify(proposals, { ...dialect, escape_formulas: true });
}

/** Strips the apostrophe that escapes a formula, if the spreadsheet left it in. */
function unescaped(cell: string): string {
  return cell.replace(/^'(?=[-=+@\t\r＝＋－＠])/, "");
}

/** The accepted proposals, each with its line, in the sheet's order. */
export async function readAccepted(path: string): Promise<(Proposal & { line: number })[]> {
  const queue = new LineQueue(path);
  try {
    const header = await takeHeader(queue, (names) => placesOf(names, "accept").length > 0);
    const indices = NEEDED.map((name) => placesOf(header?.names ?? [], name));
    if (!header || indices.some(({ length }) => length !== 1)) {
      const found = header?.names.join(", ") ?? "none";
      throw new InputError(
        `${path} needs the columns ${NEEDED.join(", ")}, once each. Its columns are: ${found}.`,
      );
    }
    const accepted = [];
    for await (const record of recordsOf(queue, header)) {
      const { cells, number: line } = record;
      const [verdict, paraphrase, source, row] = indices.map(([at]) => cells[at]?.value ?? "");
      if (NO.test(verdict.trim()) || record.text === header.record.text) continue;
      if (!YES.test(verdict.trim()))
        throw faultAt(path, line, `accept is "${verdict}"; write yes, no or nothing`);
      if (!(Number.isInteger(Number(row)) && Number(row) > 0))
        throw faultAt(path, line, `row is "${row}", not a row's number`);
      if (paraphrase.trim() === "") throw faultAt(path, line, "the accepted paraphrase is empty");
      accepted.push({
        line,
        row: Number(row),
        source: unescaped(source),
        paraphrase: unescaped(paraphrase),
      });
    }
    return accepted;
  } finally {
    await queue.close();
  }
}
