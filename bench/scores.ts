// Our scores against the reference scorers on 3,000 rows, and our speed against NLTK on all of them.
// OUTPUTS is what `evaluate TEST_FILE --save-outputs OUTPUTS.jsonl` wrote.
import { evaluate } from "../src/eval/evaluate.js";
import { type ScoredRow, type Scores, score } from "../src/eval/metrics/index.js";
import { PROTOCOL_NAMES } from "../src/eval/metrics/protocols.js";
import { jsonLines, linesOf, readText } from "../src/io/files.js";
import { writeSafely } from "../src/io/write.js";
import { keep, python, requireArguments, scratch } from "./measure.js";

const COMPARED_ROWS = 3000;
const SCORER = "scripts/reference-scores.py";

const [file, outputs] = requireArguments("TEST_FILE", "OUTPUTS.jsonl");
const rows: ScoredRow[] = linesOf(await readText(outputs)).map((line) => JSON.parse(line));

// First, while nothing is warm. We compute ROUGE too, which NLTK does not.
const start = performance.now();
score(rows.map(({ draws, ...row }) => row));
const seconds = {
  otherwords: (performance.now() - start) / 1000,
  nltk: python<{ seconds: number }>(SCORER, outputs, "--time").seconds,
};

const head = scratch("head.jsonl");
await writeSafely(head, jsonLines(rows.slice(0, COMPARED_ROWS)));
const reference = python<Record<string, Record<string, number>>>(SCORER, head);
const agreement = [];
for (const protocol of PROTOCOL_NAMES) {
  const { scores } = await evaluate(file, {
    outputs,
    protocol,
    limit: COMPARED_ROWS,
    cosine: protocol === "chen2020",
  });
  for (const [name, theirs] of Object.entries(reference[protocol])) {
    const ours = scores[name as keyof Scores] ?? NaN;
    agreement.push({ protocol, name, ours, reference: theirs, gap: Math.abs(ours - theirs) });
  }
}
await keep("bench/scores", {
  comparedRows: COMPARED_ROWS,
  agreement,
  timedRows: rows.length,
  seconds,
});
