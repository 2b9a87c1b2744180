// Makes the labelled pairs on which the bundled Judge is trained: npx tsx scripts/judge-data.ts DATA OUT
import { join } from "node:path";
import { ownGroups, requireArguments, rowsIn } from "../bench/measure.js";
import { Random } from "../src/backend/random.js";
import { jsonLines } from "../src/io/files.js";
import { writeSafely } from "../src/io/write.js";
import { changeBetween } from "../src/text/change.js";
import {
  detokenised,
  type LabelledCandidates,
  ownRows,
  splitOf,
  type WrittenGroup,
} from "./own-data.js";

interface Pair {
  source: string;
  target: string;
  /** Of meaning. */
  label: number;
  fluency?: number;
}

const [data, out] = requireArguments("DATA", "OUT");
const corpus = <Row>(name: string): Promise<Row[]> =>
  rowsIn<Row>(join(data, name, "train.jsonl.gz"));
const sample = <Row>(rows: Row[], count: number): Row[] =>
  new Random("sample").shuffled(rows).slice(0, count);

/** Whether a wrong candidate is also ill formed was not asked, so it has no label of fluency. */
function candidatePairs({
  source,
  good,
  clumsy,
  wrong,
}: LabelledCandidates & { source: string }): Pair[] {
  return [
    ...good.map((target) => ({ source, target, label: 1, fluency: 1 })),
    ...clumsy.map((target) => ({ source, target, label: 1, fluency: 0 })),
    ...wrong.map((target) => ({ source, target, label: 0 })),
  ];
}

/** Groups with negatives only, so that neither overlap nor a writer's manner gives the label away. */
function writtenPairs(group: WrittenGroup & { source: string }, faithful: number): Pair[] {
  const { source, paraphrases, clumsy = [], negatives } = group;
  if (!negatives) return [];
  const good = new Random(source).shuffled(paraphrases).slice(0, faithful);
  return [
    ...candidatePairs({ source, good: good.map(({ text }) => text), clumsy, wrong: [] }),
    ...negatives.map((target) => ({ source, target, label: 0, fluency: 1 })),
  ];
}

/** A person's correction and the translation that it mends, where people's score leaves little doubt. */
async function translationPairs(): Promise<Pair[]> {
  const rows = (await corpus<Pair & { score: number }>("mlqe-pe")).filter(
    ({ source }) => source.length < 130,
  );
  const changed = (least: number): typeof rows =>
    rows.filter((row) => changeBetween(row.source, row.target) > least);
  const [faithful, wrong] = [
    changed(0.1).filter(({ score }) => score > 90),
    changed(0.2).filter(({ score }) => score < 30),
  ];
  return [
    ...sample(faithful, 600).map(({ source, target }) => ({ source, target, label: 1 })),
    ...sample(wrong, 600).map(({ source, target }) => ({ source, target, label: 0 })),
  ];
}

const groups = (await ownGroups()).flatMap(({ sentences: [source, ...others], negative }) =>
  negative
    ? [
        { source, target: others[new Random(source).below(others.length)], label: 1 },
        { source, target: negative, label: 0 },
      ]
    : [],
);
const paws = (await corpus<Pair>("paws")).map(({ source, target, label }) => ({
  source: detokenised(source),
  target: detokenised(target),
  label,
}));
const PAWS_IN_FIRST_STAGE = 4500;
const labelled = await ownRows<LabelledCandidates>(data, "labelled");
const candidates = (kind: string): Pair[] =>
  labelled.filter(({ file }) => file.startsWith(kind)).flatMap(candidatePairs);
const drawn = candidates("drawn");
const groupsWritten = await ownRows<WrittenGroup>(data, "written");
const written = (faithful: number): Pair[] =>
  groupsWritten.flatMap((group) => writtenPairs(group, faithful));
const inSplit = (split: string, ...sets: Pair[][]): Pair[] =>
  sets.flat().filter(({ source }) => splitOf(source) === split);

const files = {
  first: [
    ...inSplit("train", groups),
    ...paws.slice(0, PAWS_IN_FIRST_STAGE),
    ...sample(await corpus<Pair>("sugarcrepe-pp"), 2000),
    ...(await translationPairs()),
  ],
  second: [...inSplit("train", drawn, written(2)), ...paws.slice(PAWS_IN_FIRST_STAGE)],
  third: [
    ...inSplit("train", candidates("mined"), written(3)),
    ...sample(inSplit("train", drawn), 7000),
    ...sample(paws, 2200),
  ],
  fourth: [
    ...inSplit("train", candidates("large"), written(2)),
    ...sample(inSplit("train", drawn, candidates("mined")), 10_000),
    ...sample(paws, 3000),
  ],
  valid: inSplit("valid", drawn, candidates("mined"), written(2)),
  "fourth-valid": inSplit("valid", candidates("large")),
};
for (const [name, pairs] of Object.entries(files)) {
  await writeSafely(join(out, `${name}.jsonl`), jsonLines(pairs));
  console.log(`${name}: ${pairs.length} pairs`);
}
