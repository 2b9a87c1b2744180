// The bundled Judge on sources that it never trained on, beside three other scorers of meaning.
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
import { BUNDLED_JUDGE, BUNDLED_MODEL } from "../src/io/folder.js";
import { openFolder, openJudgeFolder } from "../src/io/open-folder.js";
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

const [data] = requireArguments("DATA");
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

/** The generator's own judge head, shown sentinels in place of the source's spans as in its training. */
async function judgeHead(pairs: TextPair[]): Promise<number[]> {
  const { generator, manifest } = await openFolder(BUNDLED_MODEL, {});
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

async function beside(all: Scored[]): Promise<Record<string, number>> {
  const rows = new Random("peers").shuffled(all).slice(0, COMPARED_PAIRS);
  const pairs = rows.map(pairOf);
  const embeddings = new EmbeddingCache(await SentenceEncoder.load(DEFAULT_ENCODER, console.error));
  await embeddings.load(pairs.flat());
  return {
    judge: auc(
      rows,
      rows.map(({ quality }) => quality),
    ),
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

async function acceptedShare(rows: Labelled[]): Promise<number> {
  const accepted = [];
  for await (const comparison of paraphraser.compareAll(rows))
    accepted.push(Number(comparison.accepted));
  return mean(accepted);
}

const isTest = ({ source }: { source: string }): boolean => splitOf(source) === "test";
const drawn = (await ownRows<LabelledCandidates>(data, "labelled")).filter(
  (row) => isTest(row) && row.file.startsWith("drawn"),
);
const candidates = await scored(
  drawn.flatMap((row) =>
    (["good", "clumsy", "wrong"] as const).flatMap((label) =>
      row[label].map((target) => ({ source: row.source, target, label })),
    ),
  ),
);
const groups = (await ownRows<WrittenGroup>(data, "written")).filter(
  (row) => isTest(row) && row.negatives,
);
const faithful = groups.flatMap(({ source, paraphrases }) =>
  paraphrases.map(({ text }): Labelled => ({ source, target: text, label: "good" })),
);
const subtle = groups.flatMap(({ source, negatives = [] }) =>
  negatives.map((target): Labelled => ({ source, target, label: "wrong" })),
);
const far = faithful.filter(({ source, target }) => changeBetween(source, target) >= FAR);
const [tpme, paws] = [await publicSet("tpme", String), await publicSet("paws", detokenised)];
const paraphraser = await Paraphraser.load();

await keep("judge", {
  thresholds: judge.thresholds,
  pairs: Object.fromEntries(
    Object.entries({ candidates, faithful, far, subtle, tpme, paws }).map(([name, rows]) => [
      name,
      rows.length,
    ]),
  ),
  scores: {
    candidatesAuc: auc(
      candidates,
      candidates.map(({ quality }) => quality),
    ),
    faithfulAccepted: await acceptedShare(faithful),
    farAccepted: await acceptedShare(far),
    subtleRefused: 1 - (await acceptedShare(subtle)),
    tpmeAuc: auc(
      tpme,
      tpme.map(({ quality }) => quality),
    ),
    // PAWS's labels are of meaning alone.
    pawsAuc: auc(
      paws,
      paws.map(({ meaning }) => meaning),
    ),
  },
  peers: { pairs: COMPARED_PAIRS, candidates: await beside(candidates), tpme: await beside(tpme) },
  calibration: {
    meaning: calibration(
      candidates,
      ({ meaning }) => meaning,
      ({ label }) => label !== "wrong",
    ),
    quality: calibration(
      candidates,
      ({ quality }) => quality,
      ({ label }) => label === "good",
    ),
  },
});
