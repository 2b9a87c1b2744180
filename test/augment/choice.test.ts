import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { applyReview } from "../../src/augment/apply.js";
import { augment } from "../../src/augment/augment.js";
import { LabelWording, mostNovel } from "../../src/augment/novelty.js";
import { paraphraseSettings } from "../../src/paraphrase/options.js";
import { again, augmented, backendThat } from "../support/augment.js";
import { workspace } from "../support/files.js";

const { path, write } = workspace();
const rasa = (intent, ...examples) =>
  `nlu:\n- intent: ${intent}\n  examples: |\n${examples.map((one) => `    - ${one}\n`).join("")}`;
const additionsIn = (text) =>
  parse(text, { columns: true })
    .filter((row) => row.paraphrase_of)
    .map((row) => row.text);

test("no text is added twice, or where the file has it with other entities", async () => {
  const file = write(
    "masked.yml",
    rasa("fly", "fly to [Porto](city)", 'fly to [Oslo]{"entity": "city"}', "go to [Rome](city)"),
  );
  const openings = ["go to", "fly me to", "i must fly to", "just fly to", "fly us over to"];
  const reword = (text) => openings.map((opening) => `${opening} ${/\[.*\]/.exec(text)}`);
  const { text } = await augmented(file, { reword });
  const masked = text.match(/(?<=^ {4}- ).*(?= \[)/gm);
  expect(masked.sort()).toEqual(["fly to", "fly to", ...openings].sort());
});

test("a resumed run knows what was added before it stopped", async () => {
  const rows = Array.from({ length: 70 }, (_, row) => `row ${row}\n`);
  const [file, out] = [write("many.csv", `text\n${rows.join("")}`), path("once.csv")];
  const failing = (text) => (text === "row 69" ? null : ["the same"]);
  await expect(augmented(file, { out, reword: failing })).rejects.toThrow();
  appendFileSync(`${out}.progress`, '{"job": "cut sh');
  const { text } = await augmented(file, { out, resume: true, reword: () => ["The same!"] });
  expect(additionsIn(text)).toEqual(["the same"]);
});

test("an encoder decides between labels in place of shared words", async () => {
  const file = write("e.csv", "text,intent\nblock my card,block\nfreeze the picture,photo\n");
  const embed = async (texts) =>
    texts.map((text) => Float32Array.from(/block|freeze it/.test(text) ? [1, 0] : [0, 1]));
  const reword = (text) => (text.startsWith("block") ? ["freeze it", "snap my card"] : []);
  const openEncoder = async () => ({ embed, dispose: async () => {} });
  expect(additionsIn((await augmented(file, { reword })).text)).toEqual(["snap my card"]);
  const { text, summary } = await augmented(file, { reword, openEncoder });
  expect([additionsIn(text), summary.shortfalls]).toEqual([["freeze it"], { "other-label": 1 }]);
});

test("the most novel texts are picked, going round the rows", () => {
  const known = new LabelWording();
  known.add("block my card");
  const lists = [["block my card now", "freeze this card", "freeze card"], ["my card"]];
  expect(mostNovel(lists, 3, known)).toEqual([[1, 0], [0]]);
  expect(mostNovel(lists, 9, known).flat()).toHaveLength(4);
});

describe("--per-label", () => {
  const file = write(
    "sizes.csv",
    "text,intent\nred apple,few\none,full\ntwo,full\nsix,full\nten,full\nnine,full\ngreen pear,few\nmute swan,hard\n",
  );
  const reword = (text, { count }) =>
    text.startsWith("red") || text.startsWith("mute")
      ? [`${text} too`]
      : Array.from({ length: count }, (_, at) => `${text} ${"xyzwv"[at]}`);

  test("fills each label, with one row making up for another", async () => {
    const { text, summary } = await augmented(file, { perLabel: 5, reword });
    expect(additionsIn(text)).toEqual([
      "red apple too",
      "green pear x",
      "green pear y",
      "mute swan too",
    ]);
    expect(summary.shortfalls).toEqual({ "label-not-filled": 1 });
    const shards = [];
    for (const index of [1, 2]) {
      const shard = await augmented(file, { perLabel: 5, reword, shard: { index, count: 2 } });
      shards.push(...additionsIn(shard.text));
    }
    expect(shards).toEqual(additionsIn(text));
  });

  test("needs labels", async () => {
    await expect(augmented(write("bare.csv", "text\nhi there\n"), { perLabel: 5 })).rejects.toThrow(
      /no labels for --per-label/,
    );
  });
});

describe("a project's folder", () => {
  mkdirSync(path("bot/data"), { recursive: true });
  write("bot/data/a.yml", rasa("greet", "hello there"));
  write("bot/data/b.csv", "text,intent\nhello there again,greet\nsee you soon,bye\n");
  write("bot/data/stories.yml", "stories:\n- story: one\n  steps:\n  - intent: greet\n");
  write("bot/tsconfig.json", "{ // comment\n}");
  write("bot/README.md", "This is the bot.\n");
  const run = (options) =>
    augment(path("bot"), {
      settings: paraphraseSettings.parse({}),
      openBackend: backendThat(again),
      ...options,
    });
  const read = (name) => readFileSync(path(name), "utf8");

  test("has its examples augmented, checked across files, and resumes", async () => {
    const [out, notices] = [path("more"), []];
    const openBackend = backendThat((text) => (text.startsWith("see") ? null : again(text)));
    await expect(run({ out, openBackend })).rejects.toThrow();
    expect(existsSync(path("more/data/a.yml"))).toBe(false);
    const summary = await run({ out, resume: true, notify: (notice) => notices.push(notice) });
    expect(summary).toEqual({ rows: 3, additions: 2, shortfalls: { "in-file": 1 } });
    expect(readdirSync(out, { recursive: true })).toEqual(["data", "data/a.yml", "data/b.csv"]);
    expect(read("more/data/a.yml")).toBe(read("bot/data/a.yml"));
    expect(read("more/data/b.csv")).toContain("see you soon again,bye,2\n");
    expect(notices).toEqual([
      expect.stringContaining("stories.yml"),
      expect.stringContaining("tsconfig"),
    ]);
  });

  test("is reviewed in one sheet", async () => {
    await run({ out: path("sheet.csv"), review: true });
    write("sheet.csv", read("sheet.csv").replace(",see you soon again", "x,bye for now"));
    await applyReview(path("bot"), path("sheet.csv"), { out: path("applied") });
    expect(read("applied/data/b.csv")).toContain("bye for now,bye,2\n");
  });

  test("is never written over", async () => {
    await expect(run({ out: path("bot"), overwrite: true })).rejects.toThrow(/would replace/);
  });
});

describe("an edit in the sheet", () => {
  const source = "send {amount} to [Ann](name)";
  const file = write("pay.yml", rasa("pay", source));
  const applied = (edit) =>
    applyReview(file, write("edit.csv", `accept,paraphrase,source,row\nx,${edit},${source},1\n`), {
      out: path("paid.yml"),
      overwrite: true,
    });

  test.each([
    ["pay [Ann](name {amount}", "has a broken annotation"],
    ["pay Ann](name) {amount}", "has a broken annotation"],
    ["pay [Ann]{entity} {amount}", "has a broken annotation"],
    ["pay Ann {amount}", 'loses an annotation of "name"'],
    ["pay [Ann](name)", "loses the placeholder {amount}"],
    ["pay [Ann](name) {amount} {amount}", "changes the number of placeholders"],
  ])("is refused with its row: %s", async (edit, cause) => {
    await expect(applied(edit)).rejects.toThrow(
      `line 2: its paraphrase of row 1 cannot be added, as it ${cause}`,
    );
  });

  test("may change a value", async () => {
    expect((await applied("pay [Bo](name) {amount}")).additions).toBe(1);
  });
});
