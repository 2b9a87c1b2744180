// The blind test: would a source's writer send each result unedited? docs/quality.md has the steps.
import { existsSync, readdirSync } from "node:fs";
import { basename } from "node:path";
import { Command } from "commander";
import { groupsOf } from "../src/backend/buckets.js";
import { Random } from "../src/backend/random.js";
import type { ParaphraseResult } from "../src/index.js";
import { jsonLines, linesOf, readText } from "../src/io/files.js";
import { writeSafely } from "../src/io/write.js";
import { mean } from "../src/numbers.js";
import { changeBetween } from "../src/text/change.js";
import { agreementOf, intervalsOf, LABELS, type Label, sharesOf } from "./blind/figures.js";
import { openSet, pathOf, type Row, SETS } from "./blind/sets.js";
import { drawSources } from "./blind/sources.js";
import { keep, rowsIn } from "./measure.js";

type Labeller = "first" | "second";

const SECOND_SHARE = 0.1;

/** The pairs that a labeller has yet to label, shuffled. */
function unlabelled(rows: Row[], labeller: Labeller): { row: number; text: string }[] {
  const pairs = rows.flatMap(({ results, [labeller]: labels }, row) =>
    [...new Set(Object.values(results).flat())]
      .filter((text) => !Object.hasOwn(labels, text))
      .filter((text) => labeller === "first" || new Random("second", text).uniform() < SECOND_SHARE)
      .map((text) => ({ row, text })),
  );
  return new Random("sheet").shuffled(pairs);
}

async function sources(data: string, set: string): Promise<void> {
  if (!existsSync(pathOf(set))) {
    const others = existsSync(SETS)
      ? readdirSync(SETS).map((file) => openSet(data, basename(file, ".jsonl")))
      : [];
    const drawn = await drawSources(
      data,
      (await Promise.all(others)).flatMap((other) => other.sources),
    );
    await writeSafely(
      pathOf(set),
      jsonLines(drawn.map((row) => ({ ...row, results: {}, first: {}, second: {} }))),
    );
  }
  console.log((await openSet(data, set)).sources.join("\n"));
}

async function add(data: string, set: string, system: string, file: string): Promise<void> {
  const [{ rows, sources }, answers] = [
    await openSet(data, set),
    await rowsIn<ParaphraseResult>(file),
  ];
  for (const [index, row] of rows.entries()) {
    if (answers[index]?.source !== sources[index])
      throw new Error(`${file}, line ${index + 1}: expected "${sources[index]}".`);
    row.results[system] = answers[index].paraphrases.map(({ text }) => text);
  }
  await writeSafely(pathOf(set), jsonLines(rows));
}

async function sheet(data: string, set: string, labeller: Labeller): Promise<void> {
  const { rows, sources } = await openSet(data, set);
  for (const [index, { row, text }] of unlabelled(rows, labeller).entries())
    console.log(`${index + 1} Source: ${sources[row]}\n  Result: ${text}`);
}

async function label(set: string, labeller: Labeller, file: string): Promise<void> {
  const rows = await rowsIn<Row>(pathOf(set));
  const lines = linesOf(await readText(file)).map((line) => line.trim().split(/\s+/));
  const given = new Map(lines.map(([number, word]) => [Number(number), word as Label]));
  for (const [index, { row, text }] of unlabelled(rows, labeller).entries()) {
    const word = given.get(index + 1);
    if (!word || !LABELS.includes(word))
      throw new Error(`${file}: pair ${index + 1} needs one of ${LABELS.join(", ")}.`);
    rows[row][labeller][text] = word;
  }
  await writeSafely(pathOf(set), jsonLines(rows));
}

async function report(data: string, set: string, system: string, name: string): Promise<void> {
  const { rows, sources } = await openSet(data, set);
  if (unlabelled(rows, "first").length > 0) throw new Error("Some pairs have no label yet.");
  const figuresOf = (one: string): object => {
    const labelsIn = (some: Row[]): Label[][] =>
      some.map(({ results, first }) => results[one].map((text) => first[text]));
    const kinds = groupsOf(rows, ({ kind }) => kind).map((alike) => [
      alike[0].kind,
      sharesOf(labelsIn(alike)),
    ]);
    const labels = labelsIn(rows);
    return {
      results: labels.flat().length,
      change: mean(
        rows.flatMap(({ results }, row) =>
          results[one].map((text) => changeBetween(sources[row], text)),
        ),
      ),
      scores: sharesOf(labels),
      intervals: intervalsOf(labels),
      kinds: Object.fromEntries(kinds),
    };
  };
  const others = Object.keys(rows[0].results).filter((one) => one !== system);
  const twice = rows.flatMap(({ first, second }) =>
    Object.entries(second).map(([text, word]): [Label, Label] => [first[text], word]),
  );
  await keep(`everyday/${name}`, {
    labels: "model-labelled",
    set,
    system,
    sources: rows.length,
    ...figuresOf(system),
    others: Object.fromEntries(others.map((one) => [one, figuresOf(one)])),
    agreement: agreementOf(twice),
  });
}

const program = new Command("npx tsx bench/blind.ts");
program
  .command("sources <data> <set>")
  .description("print a set's sources, drawing them if it is new")
  .action(sources);
program
  .command("add <data> <set> <system> <file>")
  .description("keep the output of otherwords --json")
  .action(add);
program
  .command("sheet <data> <set> <first|second>")
  .description("print the pairs that need a label")
  .action(sheet);
program
  .command("label <set> <first|second> <file>")
  .description('read lines such as "17 clumsy"')
  .action(label);
program
  .command("report <data> <set> <system> <name>")
  .description("write results/everyday/NAME.json")
  .action(report);
await program.parseAsync();
