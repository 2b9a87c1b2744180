import type { Notify } from "../errors.js";
import { faultAt } from "../io/lines.js";
import { withOutputs, writeOutput } from "../io/write.js";
import { placeholdersIn } from "../text/span-rules.js";
import { plainForm } from "../text/words.js";
import { annotationFault, withoutAnnotations } from "./documents/annotations.js";
import { type Example, type ReadOptions, rewordsInPlace } from "./documents/document.js";
import { type Proposal, readAccepted } from "./documents/review.js";
import { emptySummary, type Summary } from "./job.js";
import { type NumberedBlock, numberedBlocks, openParts, type Part } from "./parts.js";

type Accepted = Proposal & { line: number };

function placeholderFault(source: string, edited: string): string | undefined {
  const [wanted, present] = [source, edited].map(placeholdersIn);
  const lost = wanted.find((one) => !present.includes(one));
  if (lost) return `it loses the placeholder ${lost}`;
  const added = present.find((one) => !wanted.includes(one));
  if (added) return `it has the placeholder ${added}, which its source lacks`;
  return present.length === wanted.length ? undefined : "it changes the number of placeholders";
}

/** Why a paraphrase, which a person may have edited, would damage the file. */
function faultOf(edited: string, example: Example, { document }: Part): string | undefined {
  const { text, entities, fault } = example;
  if (document.kind !== "rasa")
    return (fault ?? entities?.faultIn(edited))?.message ?? placeholderFault(text, edited);
  return (
    annotationFault(text, edited) ??
    placeholderFault(withoutAnnotations(text), withoutAnnotations(edited))
  );
}

function check({ example, row, part }: NumberedBlock, accepted: Accepted[], sheet: string): void {
  if (!example) return;
  for (const [index, { line, source, paraphrase }] of accepted.entries()) {
    // A spreadsheet may change spacing; different words mean the file changed after the review.
    if (plainForm(source) !== plainForm(example.text)) {
      const cause = `its source is not row ${row} of ${part.path}, on line ${example.line} there`;
      throw faultAt(sheet, line, cause);
    }
    if (index > 0 && rewordsInPlace(part.document))
      throw faultAt(
        sheet,
        line,
        `row ${row} is reworded in place, so accept only one of its paraphrases`,
      );
    const fault = faultOf(paraphrase, example, part);
    if (fault)
      throw faultAt(sheet, line, `its paraphrase of row ${row} cannot be added, as ${fault}`);
  }
}

/** Merges the accepted rows of a review into what it was made from. It needs no model. */
export async function applyReview(
  path: string,
  sheet: string,
  options: ReadOptions & { out: string; overwrite?: boolean; notify?: Notify },
): Promise<Summary> {
  const parts = await openParts(path, options);
  const byRow = new Map<number | undefined, Accepted[]>();
  for (const proposal of await readAccepted(sheet))
    if (!byRow.get(proposal.row)?.push(proposal)) byRow.set(proposal.row, [proposal]);

  // Everything is checked before anything is written.
  const summary = emptySummary();
  const before = new Map<Part, number>();
  for await (const block of numberedBlocks(parts)) {
    if (!before.has(block.part)) before.set(block.part, summary.rows);
    check(block, byRow.get(block.row) ?? [], sheet);
    summary.rows = block.row ?? summary.rows;
  }
  for (const [{ row, line }] of byRow.values())
    if (row > summary.rows) throw faultAt(sheet, line, `${path} has no row ${row}`);

  async function* merged(part: Part): AsyncGenerator<Uint8Array> {
    for await (const { row, write } of numberedBlocks([part], before.get(part))) {
      const additions = [...new Set(byRow.get(row)?.map(({ paraphrase }) => paraphrase))];
      summary.additions += additions.length;
      yield Buffer.from(write(additions));
    }
  }
  const [inputs, outputs] = [
    [...parts.map((part) => part.path), sheet],
    parts.map(({ out }) => out),
  ];
  await withOutputs({ inputs, outputs, overwrite: options.overwrite }, async () => {
    for (const part of parts) await writeOutput(part.out, merged(part));
  });
  return summary;
}
