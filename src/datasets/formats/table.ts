import { InputError } from "../../errors.js";
import { LARGEST_TEXT_MEGABYTES } from "../../io/files.js";
import { faultAt, LineQueue } from "../../io/lines.js";
import { recordsOf, takeHeader } from "../../io/table.js";
import { Corpus } from "../corpus.js";
import { labelOf, PAIR_COLUMNS, pairIn, simplified } from "./columns.js";

/** Pairs in CSV or TSV, Quora's files from Kaggle and GLUE among them. */
export async function readTable(path: string): Promise<Corpus> {
  const corpus = new Corpus(path);
  const queue = new LineQueue(path);
  try {
    const header = await takeHeader(queue, (names) => pairIn(simplified(names)) !== undefined);
    if (!header) return corpus;
    const pair = pairIn(simplified(header.names));
    if (!pair) {
      const expected = PAIR_COLUMNS.map((columns) => columns.join(" and ")).join(", or ");
      const first = [...header.above, header.record]
        .find(({ text }) => text.trim() !== "")
        ?.text.slice(0, 200);
      throw new InputError(
        `${path} needs a header with the columns ${expected}. Its first line is: ${first}`,
      );
    }
    const names = simplified(header.names);
    const wanted = [...pair, names.includes("isduplicate") ? "isduplicate" : "label", "fluency"];
    const twice = wanted.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
    if (twice) throw faultAt(path, header.record.number, `two columns are named "${twice}"`);
    const [source, target, label, fluency] = wanted.map((name) => names.indexOf(name));
    let size = 0;
    for await (const record of recordsOf(queue, header)) {
      size += record.text.length + 1;
      if (size > LARGEST_TEXT_MEGABYTES * 1e6)
        throw new InputError(`${path} is past the limit of ${LARGEST_TEXT_MEGABYTES} MB.`);
      const cells = record.cells.map(({ value }) => value.trim());
      if (!cells.some(Boolean)) continue;
      if (
        cells.length <= Math.max(source, target, label) ||
        cells.slice(names.length).some(Boolean)
      ) {
        corpus.skip(`without the header's ${names.length} cells`, record.number);
        corpus.rows.push({ texts: [], line: record.number });
      } else if ([source, target].every((column) => cells[column] === header.names[column])) {
        corpus.skip("repeating the header", record.number);
      } else {
        corpus.add(
          {
            texts: [cells[source], cells[target]],
            label: labelOf(names, cells),
            fluency: cells[fluency],
          },
          record.number,
        );
      }
    }
    return corpus;
  } finally {
    await queue.close();
  }
}
