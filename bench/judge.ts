// The bundled Judge on sources that it never trained on, beside three other scorers of meaning:
// npx tsx bench/judge.ts DATA [MODEL], where MODEL has a judge head. Without it their figures are kept.
import { join } from "node:path";
import {
  detokenised,
  type LabelledCandidates,
  ownRows,
  splitOf,
  type WrittenGroup,
} from "../scripts/own-data.js";
import { groupsOf } from "../src/backend/buckets.js";
import { Random } from "../src/backend/random.js";
import { areaUnderCurve } from "../src/eval/metrics/auc.js";
import { Paraphraser } from "../src/index.js";
import { readText } from "../src/io/files.js";
import { BUNDLED_JUDGE } from "../src/io/folder.js";
import { openFolder, openJudgeFolder } from "../src/io/open-folder.js";
import { packagePath } from "../src/io/paths.js";
import { DEFAULT_ENCODER, SentenceEncoder } from "../src/io/sentence-encoder.js";
import { mean } from "../src/numbers.js";
import { EmbeddingCache } from "../src/scoring/embedder.js";
import type { TextPair, Verdict } from "../src/scoring/judge.js";
import { changeBetween } from "../src/text/change.js";
import { findSpans, occurrences, replaceSpans } from "../src/text/spans.js";
import { jsonFile, keep, python, requireArguments, rowsIn } from "./measure.js";

interface Labelled {
  source: string;
  target: string;
  label: "good" | "clumsy" | "wrong";
}
type Scored = Labelled & Verdict & { quality: number };

/** BART takes half a second a pair, so the scorers are compared on this many of each set. */
const COMPARED_PAIRS = 500;
/** A paraphrase is far-reaching from this `change`. */
const FAR = 0.7;
const SURFACE_ERRORS = ["duplication", "spelling", "punctuation"];

const [data, headed] = requireArguments("DATA", "[MODEL]");
const { peers } = JSON.parse(await readText(packagePath("results/judge.json")));
const { judge } = await openJudgeFolder(BUNDLED_JUDGE, {});
const pairOf = ({ source, target }: Labelled): TextPair => [source, target];

async function scored(rows: Labelled[]): Promise<Scored[]> {
  const verdicts = await judge.score(rows.map(pairOf));
  return verdicts.map((verdict, row) => ({
    ...rows[row],
    ...verdict,
    quality: verdict.meaning * (verdict.fluency ?? 1),
  }));
}

const qualitiesOf = (rows: Scored[]): number[] => rows.map(({ quality }) => quality);

function auc(rows: Labelled[], scores: number[]): number {
  const where = (good: boolean): number[] =>
    scores.filter((_, row) => (rows[row].label === "good") === good);
  return areaUnderCurve(where(true), where(false));
}

async function publicSet(name: string, clean: (text: string) => string): Promise<Scored[]> {
  type Row = { source: string; target: string; label: number; errors?: string[] };
  const rows = (await rowsIn<Row>(join(data, name, "test.jsonl.gz"))).filter(
    ({ errors = [] }) =>
      errors.length === 0 || errors.some((error) => !SURFACE_ERRORS.includes(error)),
  );
  return scored(
    rows.map(({ source, target, label }) => ({
      source: clean(source),
      target: clean(target),
      label: label ? "good" : "wrong",
    })),
  );
}

/** A generator's own judge head, shown sentinels in place of the source's spans as in its training. */
async function judgeHead(pairs: TextPair[]): Promise<number[]> {
  const { generator, manifest } = await openFolder(headed, {});
  const masked = pairs.map((pair) =>
    findSpans(pair[0], { english: true })
      .slice(0, manifest.sentinels.length)
      .reduce(
        (texts, span, index) =>
          texts.map((text) =>
            replaceSpans(text, occurrences(text, span.text), () => manifest.sentinels[index]),
          ) as TextPair,
        pair,
      ),
  );
  return generator.judge(masked);
}

async function beside(all: Scored[], kept: object): Promise<object> {
  const rows = new Random("peers").shuffled(all).slice(0, COMPARED_PAIRS);
  const own = auc(rows, qualitiesOf(rows));
  if (!headed) return { ...kept, judge: own };
  const pairs = rows.map(pairOf);
  const embeddings = new EmbeddingCache(await SentenceEncoder.load(DEFAULT_ENCODER, console.error));
  await embeddings.load(pairs.flat());
  return {
    judge: own,
    judgeHead: auc(rows, await judgeHead(pairs)),
    miniLmCosine: auc(
      rows,
      pairs.map((pair) => embeddings.cosine(...pair)),
    ),
    bartBothWays: auc(rows, python("bench/judge-peers.py", jsonFile(pairs))),
  };
}

/** For each tenth of a score's range, its mean and the share of pairs that are right. */
function calibration(
  rows: Scored[],
  score: (row: Scored) => number,
  isRight: (row: Scored) => boolean,
): object[] {
  const sorted = rows.toSorted((a, b) => score(a) - score(b));
  return groupsOf(sorted, (row) => Math.min(9, Math.floor(10 * score(row)))).map((bin) => ({
    pairs: bin.length,
    score: mean(bin.map(score)),
    right: mean(bin.map((row) => Number(isRight(row)))),
  }));
}

/** For each row, 1 if `compare` accepts it. */
async function accepted(rows: Labelled[]): Promise<number[]> {
  const verdicts = [];
  for await (const { accepted } of paraphraser.compareAll(rows)) verdicts.push(Number(accepted));
  return verdicts;
}

const isTest = ({ source }: { source: string }): boolean => splitOf(source) === "test";
const labelled = (await ownRows<LabelledCandidates>(data, "labelled")).filter(isTest);
const candidatesOf = (kind: string): Promise<Scored[]> =>
  scored(
    labelled
      .filter(({ file }) => file.startsWith(kind))
      .flatMap((row) =>
        (["good", "clumsy", "wrong"] as const).flatMap((label) =>
          row[label].map((target) => ({ source: row.source, target, label })),
        ),
      ),
  );
const [candidates, large] = [await candidatesOf("drawn"), await candidatesOf("large")];
const groups = (await ownRows<WrittenGroup>(data, "written")).filter(
  (row) => isTest(row) && row.negatives,
);
const faithful = groups.flatMap(({ source, paraphrases }) =>
  paraphrases.map(({ text }): Labelled => ({ source, target: text, label: "good" })),
);
const subtle = groups.flatMap(({ source, negatives = [] }) =>
  negatives.map((target): Labelled => ({ source, target, label: "wrong" })),
);
const [tpme, paws] = [await publicSet("tpme", String), await publicSet("paws", detokenised)];
const paraphraser = await Paraphraser.load();
const faithfulAccepted = await accepted(faithful);
const far = faithfulAccepted.filter(
  (_, row) => changeBetween(faithful[row].source, faithful[row].target) >= FAR,
);
const bothKinds = [...candidates, ...large];

await keep("judge", {
  thresholds: judge.thresholds,
  pairs: Object.fromEntries(
    Object.entries({ candidates, large, faithful, far, subtle, tpme, paws }).map(([name, rows]) => [
      name,
      rows.length,
    ]),
  ),
  scores: {
    candidatesAuc: auc(candidates, qualitiesOf(candidates)),
    largeAuc: auc(large, qualitiesOf(large)),
    faithfulAccepted: mean(faithfulAccepted),
    farAccepted: mean(far),
    subtleRefused: 1 - mean(await accepted(subtle)),
    tpmeAuc: auc(tpme, qualitiesOf(tpme)),
    // PAWS's labels are of meaning alone.
    pawsAuc: auc(
      paws,
      paws.map(({ meaning }) => meaning),
    ),
  },
  peers: {
    pairs: COMPARED_PAIRS,
    candidates: await beside(candidates, peers.candidates),
    tpme: await beside(tpme, peers.tpme),
  },
  calibration: {
    meaning: calibration(
      bothKinds,
      ({ meaning }) => meaning,
      ({ label }) => label !== "wrong",
    ),
    quality: calibration(
      bothKinds,
      ({ quality }) => quality,
      ({ label }) => label === "good",
    ),
  },
});
