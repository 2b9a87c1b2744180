// Makes the pairs for scsved-t5 and for its judge: tsx scripts/everyday-data.ts DATA OUT [TEST_FILE...]
// DATA holds the open corpora. No sentence of a TEST_FILE, which is JSON Lines of any shape, is trained on.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../src/backend/random.js";
import { readCorpus } from "../src/datasets/read.js";
import { jsonLines, linesOf, readText } from "../src/io/files.js";
import { packagePath } from "../src/io/paths.js";
import { writeSafely } from "../src/io/write.js";
import { padsSource } from "../src/scoring/guards.js";
import { changeBetween } from "../src/text/change.js";
import { joinTokens, plainForm, plainWords } from "../src/text/words.js";
import { Spoiler } from "./negatives.js";
import { openPairs } from "./open-pairs.js";
import { contentShift } from "./pair-filters/content.js";
import { altersDirection } from "./pair-filters/direction.js";
import { altersNegation, altersPersons, altersQuantities } from "./pair-filters/facts.js";

interface Written {
  sentences: string[];
  /** Reads like the others, and means something else. */
  negative?: string;
}
/** A model's candidates, model-labelled, for a source of our own or for a line of CLINC150's training set. */
type Verdicts = Record<"same" | "different", string[]> &
  ({ source: string } | { clinc150: number });
type Row = { source: string; target: string; label?: 0 | 1 };

const HELD_OUT_GROUPS = 200;
const HELD_OUT_PAWS = 400;
const HELD_OUT_VERDICTS = 100;
/** The most pairs from each open corpus. Their sentences are short and alike, and must not outweigh the rest. */
const QUOTAS = { tatoeba: 18_000, clinc150: 4000, coco: 500, paws: 1000 };
const NAMES =
  "Amir Bea Carlos Dana Emeka Farah Goran Hana Ivan Jun Kofi Lena Mateo Nadia Omar Priya".split(
    " ",
  );

const [data, out, ...testFiles] = process.argv.slice(2);
if (!out) throw new Error("Usage: tsx scripts/everyday-data.ts DATA OUT [TEST_FILE...]");
const random = new Random("everyday data");

async function rowsOf<Shape>(paths: string[]): Promise<Shape[]> {
  return (await Promise.all(paths.map(readText))).flatMap(linesOf).map((line) => JSON.parse(line));
}

const tested = new Set(
  (await rowsOf<object>(testFiles)).flatMap((row) =>
    Object.values(row).flat().map(String).map(plainForm),
  ),
);
const untested = (sentences: string[]): boolean =>
  !sentences.some((sentence) => tested.has(plainForm(sentence)));

function rewords([first, second]: string[], leastChange: number): boolean {
  return (
    changeBetween(first, second) >= leastChange &&
    !padsSource(first, second) &&
    !padsSource(second, first)
  );
}

/** The open corpora were paired by programs, and some of their pairs shift the meaning. */
function isSound([first, second]: string[]): boolean {
  return ![altersNegation, altersQuantities, altersPersons, altersDirection].some((alters) =>
    alters(first, second),
  );
}

function renamed(pair: string[]): string[] {
  const [one, other] = random.shuffled(NAMES);
  return pair.map((sentence) => sentence.replace(/\bTom\b/g, one).replace(/\bMary\b/g, other));
}

const folder = packagePath("data/groups");
const groups = await rowsOf<Written>(readdirSync(folder).map((file) => join(folder, file)));
const written = random.shuffled(groups.filter(({ sentences }) => untested(sentences)));
const open = Object.entries(await openPairs(data, random)).flatMap(([name, all]) => {
  const usable = all.filter(
    (pair) =>
      plainWords(pair[0]).length >= 5 && untested(pair) && rewords(pair, 0.3) && isSound(pair),
  );
  const taken = random.shuffled(usable).slice(0, QUOTAS[name as keyof typeof QUOTAS]);
  console.error(`${name}: ${taken.length} pairs`);
  return taken.map(renamed).map(([source, target]): Row => ({ source, target }));
});
const paws = (
  await readCorpus(join(data, "paws", "train.jsonl.gz"), console.error, { labelled: true })
)
  .filter(({ sentences }) => untested(sentences))
  .map(({ sentences, different }): Row => {
    const [source, target] = sentences.map((sentence) => joinTokens(sentence.split(" ")));
    return { source, target, label: different ? 0 : 1 };
  });

function pairsIn({ sentences }: Written): Row[] {
  const pairs = sentences.flatMap((first, index) =>
    sentences.slice(index + 1).map((second) => [first, second]),
  );
  return pairs
    .filter((pair) => rewords(pair, 0.25))
    .map(([source, target]) => ({ source, target }));
}

const spoiler = new Spoiler(
  written.map(({ sentences }) => sentences[0]),
  random,
);

/** A true pair, and the same with its target spoiled, so that only the fault tells them apart. */
function contrasted({ source, target }: Row): Row[] {
  const spoiled = spoiler.spoil(target);
  return spoiled
    ? [
        { source, target, label: 1 },
        { source, target: spoiled, label: 0 },
      ]
    : [];
}

function labelledIn({ sentences: [source, ...others], negative }: Written): Row[] {
  const [first, second] = random.shuffled(others);
  const asWritten: Row[] =
    negative && untested([negative])
      ? [
          { source, target: first, label: 1 },
          { source, target: negative, label: 0 },
        ]
      : contrasted({ source, target: first });
  return [...asWritten, ...contrasted({ source, target: second })];
}

const [held, learned] = [written.slice(0, HELD_OUT_GROUPS), written.slice(HELD_OUT_GROUPS)];
// A sentence of PAWS recurs, reordered, in several pairs. Sorting by its words keeps those on one side of the cut.
const bagOf = ({ source }: Row): string => plainWords(source).sort().reverse().join(" ");
const sortedPaws = paws.toSorted((a, b) => bagOf(a).localeCompare(bagOf(b), "en"));

/** A small model that is taught to change many words guesses at them, so the second stage changes few. */
function isCareful({ source, target }: Row): boolean {
  const { total, lost, added } = contentShift(source, target);
  return Math.max(lost, added) <= Math.max(1, 0.4 * total) && Math.abs(lost - added) <= 1;
}

const later = (await rowsOf<Written>([packagePath("data/second-stage.jsonl")])).filter(
  ({ sentences }) => untested(sentences),
);
const requests = await rowsOf<{ text: string }>([join(data, "clinc150", "train.jsonl.gz")]);
const verdicts = random
  .shuffled(await rowsOf<Verdicts>([packagePath("data/verdicts.jsonl")]))
  .map((row) => ({
    ...row,
    source: "source" in row ? row.source : requests[row.clinc150 - 1].text,
  }))
  .filter(({ source, same, different }) => untested([source, ...same, ...different]))
  .map(({ source, same, different }): Row[] =>
    [...same, ...different].map((target, index) => ({
      source,
      target,
      label: index < same.length ? 1 : 0,
    })),
  );
const [heldVerdicts, learnedVerdicts] = [
  verdicts.slice(0, HELD_OUT_VERDICTS).flat(),
  verdicts.slice(HELD_OUT_VERDICTS).flat(),
];
const twice = (rows: Row[]): Row[] => [...rows, ...rows];
const valid = held.flatMap(({ sentences: [source, ...others] }) =>
  others.map((target) => ({ source, target })),
);
const sets: Record<string, Row[]> = {
  train: [...learned.flatMap(pairsIn), ...open],
  valid,
  "second-train": [
    ...[...learned.flatMap(pairsIn), ...twice(later.flatMap(pairsIn))].filter(isCareful),
    ...learnedVerdicts.filter(
      ({ source, target, label }) => label === 1 && rewords([source, target], 0.25),
    ),
    ...random.shuffled(open.filter(isCareful)).slice(0, 2500),
  ],
  "second-valid": valid.filter(isCareful),
  "judge-train": [
    ...[...learned, ...later].flatMap(labelledIn),
    ...twice(learnedVerdicts),
    ...twice(sortedPaws.slice(HELD_OUT_PAWS)),
  ],
  "judge-valid": [
    ...held.flatMap(labelledIn),
    ...heldVerdicts,
    ...sortedPaws.slice(0, HELD_OUT_PAWS),
  ],
};
console.error(
  `model-written: ${written.length} groups, and ${groups.length - written.length} left out as test sentences`,
);
for (const [name, rows] of Object.entries(sets)) {
  await writeSafely(join(out, `${name}.jsonl`), jsonLines(random.shuffled(rows)));
  console.error(`${name}: ${rows.length} rows`);
}
