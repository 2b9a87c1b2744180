import { faultAt } from "../io/lines.js";
import { checkEnding, withOutputs, writeOutput } from "../io/write.js";
import { plainForm } from "../text/words.js";
import type { Summary } from "./augment.js";
import { type ReadOptions, rewordsInPlace } from "./documents/document.js";
import { endingsLike, openDocument } from "./documents/open.js";
import { readAccepted } from "./documents/review.js";
import { numberedBlocks } from "./file-index.js";

/** Merges the accepted rows of a review into the file that it was made from. It needs no model. */
export async function applyReview(
  file: string,
  sheet: string,
  options: ReadOptions & { out: string; overwrite?: boolean },
): Promise<Summary> {
  const { out, overwrite } = options;
  checkEnding(out, endingsLike(file));
  const document = await openDocument(file, options);
  const byRow = new Map<number, Awaited<ReturnType<typeof readAccepted>>>();
  for (const proposal of await readAccepted(sheet)) {
    if (!byRow.get(proposal.row)?.push(proposal)) byRow.set(proposal.row, [proposal]);
  }
  const summary: Summary = { rows: 0, additions: 0, shortfalls: {} };

  async function* merged(): AsyncGenerator<Uint8Array> {
    for await (const { example, row = 0, write } of numberedBlocks(document)) {
      const accepted = byRow.get(row) ?? [];
      byRow.delete(row);
      // A spreadsheet may change spacing; different words mean the file changed after the review.
      const stale = accepted.find(
        ({ source }) => plainForm(source) !== plainForm(example?.text ?? ""),
      );
      if (stale)
        throw faultAt(
          sheet,
          stale.line,
          `its source is not row ${row} of ${file}, on line ${example?.line} there`,
        );
      if (rewordsInPlace(document) && accepted.length > 1)
        throw faultAt(
          sheet,
          accepted[1].line,
          `row ${row} is reworded in place, so accept only one of its paraphrases`,
        );
      for (const { line, paraphrase } of accepted) {
        const fault = example?.entities?.faultIn(paraphrase);
        if (fault)
          throw faultAt(sheet, line, `its paraphrase cannot be added, as ${fault.message}`);
      }
      const additions = [...new Set(accepted.map(({ paraphrase }) => paraphrase))];
      summary.rows = Math.max(summary.rows, row);
      summary.additions += additions.length;
      yield Buffer.from(write(additions, row));
    }
    for (const [row, [{ line }]] of byRow) throw faultAt(sheet, line, `${file} has no row ${row}`);
  }
  await withOutputs({ inputs: [file, sheet], outputs: [out], overwrite }, () =>
    writeOutput(out, merged()),
  );
  return summary;
}
