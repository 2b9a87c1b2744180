import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { consensusOf } from "../../src/eval/consensus.js";
import { changesFor } from "../../src/eval/tables/changes.js";
import { readTable } from "../../src/eval/tables/file.js";
import { runTable } from "../../src/eval/tables/table.js";
import { packagePath } from "../../src/io/paths.js";
import { loadRecipe } from "../../src/train/recipe.js";
import { otherwords, workspace } from "../support/files.js";
import { PAIRS, tinySettings } from "../support/models.js";

const { path, write } = workspace();
write("corpora/pairs.jsonl", PAIRS);
const rows = [
  { name: "copy", baseline: "copy" },
  { name: "quoted", published: { bleu4: 1 } },
  { name: "tiny", recipe: "tcvae" },
  { name: "agreed", recipe: "tcvae", consensus: 3 },
];
const set = await tinySettings("tcvae", { "training.epochs": 2, longestOutput: 6 });
const base = {
  train: "pairs.jsonl",
  valid: "pairs.jsonl",
  tests: { own: "pairs.jsonl" },
  cosine: false,
  set,
  rows,
};
const tableOf = (changes) => write("table.yaml", stringify({ ...base, ...changes }));

async function run(file, changes = {}) {
  const notices = [];
  const places = { data: path("corpora"), runs: path("runs"), results: path("results") };
  const options = {
    ...places,
    seeds: 1,
    device: "cpu",
    notify: (notice) => notices.push(notice),
    ...changes,
  };
  const found = [];
  for await (const { result } of runTable(file, options)) found.push(result);
  return { found, notices: notices.join("\n") };
}

test("a table resumes a broken run, shares it between rows, skips what is done and redoes what changed", async () => {
  const file = tableOf();
  const onProgress = (step, total) => {
    if (total === 6 && step === 5) throw new Error("power cut");
  };
  await expect(run(file, { onProgress })).rejects.toThrow("power cut");
  const { found, notices } = await run(file);
  expect(notices).toContain("Resuming tcvae at step 3");
  expect(notices).not.toContain("Scoring copy");
  expect(found.map(({ recipe, epochs }) => [recipe, epochs > 0])).toEqual([
    [null, false],
    ["tcvae", true],
    ["tcvae", true],
  ]);
  expect(found[2].signature).toContain("consensus:3");
  expect(readdirSync(path("runs"))).toHaveLength(1);

  const again = await run(tableOf({ tests: { other: "pairs.jsonl" } }), { only: ["tiny"] });
  expect([again.notices, again.found[0].scores.bleu1]).toEqual([
    "",
    expect.closeTo(found[1].scores.bleu1, 2),
  ]);
  tableOf();

  const written = statSync(path("results/own/tiny.json")).mtimeMs;
  rmSync(path("runs"), { recursive: true });
  await run(file, { seeds: 2, only: ["tiny"] });
  expect(statSync(path("results/own/tiny.json")).mtimeMs).toBe(written);
  expect(JSON.parse(readFileSync(path("results/own/tiny.seed-1.json"), "utf8")).seed).toBe(1);
  const longer = await run(tableOf({ set: { ...set, "training.epochs": 1 } }), { only: ["tiny"] });
  expect(longer.notices).toContain("Training tcvae");
});

test.each([
  [{ rows: [...rows, { name: "last", recipe: "tcvae", set: { "loss.colour": 1 } }] }, [], "colour"],
  [{ rows: [rows[0], rows[0]] }, [], 'two rows are named "copy"'],
  [{ rows: [{ name: "../out", baseline: "copy" }] }, [], "letters, digits and dashes"],
  [{ tests: { other: "none.jsonl" } }, [], "--data"],
  [{}, ["--only", "quoted"], "It has: copy, tiny, agreed"],
])("a wrong table is refused before any training: %#", (changes, flags, message) => {
  const places = [
    "--data",
    path("corpora"),
    "--runs",
    path("no-runs"),
    "--results",
    path("no-results"),
  ];
  const { status, stderr } = otherwords(["table", tableOf(changes), ...places, ...flags]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test.each(readdirSync(packagePath("tables")))(
  "every row of %s names a recipe with valid settings",
  async (name) => {
    const table = await readTable(packagePath("tables", name));
    for (const row of table.rows.filter(({ recipe }) => recipe))
      expect(await loadRecipe(row.recipe, await changesFor(row.recipe, table, row))).toMatchObject({
        name: row.recipe,
      });
  },
);

test("widthFactor narrows every layer that a row keeps, and not the latent", async () => {
  const narrowed = {
    name: "narrowed",
    recipe: "scsved",
    set: { "model.discriminator": null, "model.wordWidth": 100 },
  };
  const table = await readTable(tableOf({ set: {}, widthFactor: 0.5, rows: [narrowed] }));
  expect(await changesFor("scsved", table, table.rows[0])).toEqual({
    "model.discriminator": null,
    "model.wordWidth": 50,
    "model.semantic.width": 96,
    "model.syntactic.width": 32,
  });
});

test("consensus keeps the draw that the others agree with, and on a tie the one that copies less", () => {
  const draws = [
    "where can i swim ?",
    "how do i learn swimming ?",
    "how do i learn swimming fast ?",
    "how do i start ?",
  ];
  expect(consensusOf("is water wet ?", draws)).toBe(draws[1]);
  expect(consensusOf("a b c d", ["a b c d", "e f g h"])).toBe("e f g h");
  expect(consensusOf("x", ["a a a a", "a b", "a b", "a"])).toBe("a b");
  const [copy, other] = ["a b c d", "e f g h"];
  const mostlyCopies = [...Array(6).fill(copy), ...Array(4).fill(other)];
  expect([1, 4].map((references) => consensusOf(copy, mostlyCopies, references))).toEqual([
    other,
    copy,
  ]);
  expect(consensusOf("x", ["alone"])).toBe("alone");
});

test("a row is scored again when its data changes under the same name", async () => {
  const file = tableOf({ tests: { edited: "edited.jsonl" } });
  const rowsScored = async (pairs) => {
    write("corpora/edited.jsonl", pairs);
    return (await run(file, { only: ["copy"] })).found[0].rows;
  };
  expect([await rowsScored(PAIRS), await rowsScored(PAIRS.slice(1))]).toEqual([8, 7]);
});
