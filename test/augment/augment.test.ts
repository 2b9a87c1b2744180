import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { applyReview } from "../../src/augment/apply.js";
import { again, augmented } from "../support/augment.js";
import { otherwords, workspace } from "../support/files.js";

const { path, write } = workspace();
const INTENTS =
  "text,intent\nblock my card,block\nshow the balance,balance\nBlock my card!,block\n";
const LONG = write(
  "long.csv",
  `text,n\n${Array.from({ length: 100 }, (_, row) => `row ${row},${row}\n`).join("")}`,
);

test("drops what the file has, and what is nearer to another label", async () => {
  const reword = (text) =>
    text.startsWith("block") ? ["Show the balance.", "show balance now", "freeze my card"] : [];
  const { text, summary } = await augmented(write("intents.csv", INTENTS), { reword });
  expect(parse(text, { columns: true }).filter((row) => row.paraphrase_of)).toEqual([
    { text: "freeze my card", intent: "block", paraphrase_of: "1" },
  ]);
  expect(summary).toEqual({
    rows: 3,
    additions: 1,
    shortfalls: { "in-file": 1, "repeated-row": 1 },
  });
});

test("never overwrites its input", async () => {
  const file = write("mine.csv", INTENTS);
  await expect(augmented(file, { out: file })).rejects.toThrow(/mine\.csv/);
  expect(readFileSync(file, "utf8")).toBe(INTENTS);
});

describe("a run that stops", () => {
  async function stopped(out) {
    const failing = (text) => (text === "row 70" ? null : again(text));
    await expect(augmented(LONG, { out, reword: failing })).rejects.toThrow();
    appendFileSync(`${out}.partial`, "half a ro");
  }

  test("leaves no output, and resumes to the bytes of an unbroken run", async () => {
    const out = path("resumed.csv");
    await stopped(out);
    expect(existsSync(out)).toBe(false);
    const asked = [];
    const resumed = await augmented(LONG, {
      out,
      resume: true,
      reword: (text) => asked.push(text) && again(text),
    });
    expect(resumed).toEqual(await augmented(LONG));
    expect(asked[0]).toBe("row 64");
    expect([`${out}.partial`, `${out}.progress`].filter(existsSync)).toEqual([]);
  });

  test("is not resumed with another input", async () => {
    const out = path("mixed.csv");
    await stopped(out);
    await expect(augmented(write("other.csv", INTENTS), { out, resume: true })).rejects.toThrow(
      /another input/,
    );
  });
});

test.each([
  [LONG, 1],
  [write("rows.jsonl", [{ text: "one" }, { text: "two" }]), 0],
  [
    write(
      "nlu.yml",
      "nlu:\n- intent: a\n  examples: |\n    - one\n    - two\n- intent: b\n  examples: |\n    - six\n",
    ),
    1,
  ],
])("shards, joined under one head, equal one run (%#)", async (file, headLines) => {
  const shards = [];
  for (const index of [1, 2, 3])
    shards.push((await augmented(file, { shard: { index, count: 3 } })).text);
  const bodies = shards.slice(1).map((text) => text.split("\n").slice(headLines).join("\n"));
  expect([shards[0], ...bodies].join("")).toBe((await augmented(file)).text);
});

describe("a review", () => {
  const file = write(
    "reviewed.csv",
    "text,intent\nblock my card,block\nshow the balance,balance\n",
  );
  const applied = async (sheet) => {
    await applyReview(file, write("sheet.csv", sheet), {
      out: path("applied.csv"),
      overwrite: true,
    });
    return readFileSync(path("applied.csv"), "utf8");
  };

  test("holds only proposals, is never overwritten, and merges what is accepted, edits included", async () => {
    const options = {
      review: true,
      out: path("review.csv"),
      reword: (text) => [`${text} now`, `-${text} today`],
    };
    const { text } = await augmented(file, options);
    expect(text.split("\r\n").slice(0, 3)).toEqual([
      "\uFEFFaccept,paraphrase,source,label,row,meaning,change",
      ",block my card now,block my card,block,1,0.9,0.5",
      ",'-block my card today,block my card,block,1,0.9,0.5",
    ]);
    await expect(augmented(file, options)).rejects.toThrow(/may hold a review/);
    const edited = text.replace(",show the balance now", "Yes,my balance").replaceAll(",", ";");
    expect(await applied(edited)).toBe(
      "text,intent,paraphrase_of\nblock my card,block,\nshow the balance,balance,\nmy balance,balance,2\n",
    );
  });

  test.each([
    ["maybe,stop it,block my card,1", /line 2: accept is "maybe"/],
    ["x,stop it,block my card,2", /line 2: its source is not row 2/],
    ["x,stop it,block my card,9", /line 2: .* has no row 9/],
  ])("is refused with its line: %s", async (row, message) => {
    await expect(applied(`accept,paraphrase,source,row\n${row}\n`)).rejects.toThrow(message);
  });
});

test("the command augments Rasa data with the bundled model", () => {
  const file = write(
    "real.yml",
    "nlu:\n- intent: book\n  examples: |\n    - I want to book a hotel in [Porto](city)\n",
  );
  const { status, stdout } = otherwords([
    "augment",
    file,
    "--out",
    path("more.yml"),
    "-n",
    "2",
    "--json",
  ]);
  expect([status, JSON.parse(stdout)]).toEqual([0, { rows: 1, additions: 2, shortfalls: {} }]);
  const examples = readFileSync(path("more.yml"), "utf8").match(/^ {4}- .*\[Porto\]\(city\).*$/gm);
  expect(new Set(examples).size).toBe(3);
});
