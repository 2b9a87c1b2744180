import { parse as parseCsv } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyReview } from "../../src/augment/apply.js";
import { augmented } from "../support/augment.js";
import { workspace } from "../support/files.js";

const { path, write } = workspace();
const TEXT = "fly to Lima today";
const reword = () => ["today we go to Lima", "go elsewhere today"];

async function additionsTo(row, options = { reword }) {
  const { text, summary } = await augmented(write("a.jsonl", [row]), options);
  const rows = text.trim().split("\n").slice(1);
  return { rows: rows.map((line) => JSON.parse(line)), shortfalls: summary.shortfalls };
}

test.each([
  [
    "Rasa's",
    { entities: [{ start: 7, end: 11, value: "LIM" }] },
    { entities: [{ start: 15, end: 19, value: "LIM" }] },
  ],
  ["spaCy's", { label: [[7, 11, "CITY"]] }, { label: [[15, 19, "CITY"]] }],
  [
    "inclusive",
    { slots: [{ startPos: 7, endPos: 10 }] },
    { slots: [{ startPos: 15, endPos: 18 }] },
  ],
  [
    "with a length",
    { entities: [{ offset: 7, length: 4 }] },
    { entities: [{ offset: 15, length: 4 }] },
  ],
  [
    "in words",
    { spans: [{ start: 2, end: 3, text: "Lima" }] },
    { spans: [{ start: 4, end: 5, text: "Lima" }] },
  ],
  ["beside the text", { start: 7, end: 11, city: "Lima" }, { start: 15, end: 19, city: "Lima" }],
])(
  "%s offsets follow their value, and a result without it is dropped",
  async (_, before, after) => {
    const { rows } = await additionsTo({ text: TEXT, ...before });
    expect(rows).toEqual([{ text: "today we go to Lima", ...after, paraphrase_of: 1 }]);
  },
);

test("times are not offsets", async () => {
  const { rows } = await additionsTo({ text: TEXT, start: 1200, end: 1500 });
  expect(rows.map(({ start, end }) => [start, end])).toEqual([
    [1200, 1500],
    [1200, 1500],
  ]);
});

test.each([
  [{ text: TEXT, entities: [{ start: 0, end: 3, value: "Lima" }] }],
  [{ text: TEXT, entities: [{ start: 40, end: 44 }] }],
  [{ text: TEXT, start: 0, end: 3 }],
  [{ text: "Lima to Lima", entities: [{ start: 8, end: 12 }] }],
  [{ text: TEXT, tokens: TEXT.split(" "), tags: ["O", "O", "B-city", "O"] }],
])("a row whose fields would go stale gets nothing, and a reason: %j", async (row) => {
  expect(await additionsTo(row)).toEqual({ rows: [], shortfalls: { offsets: 1 } });
});

test("in a table, offsets may be columns, or lie in a cell's JSON or Python literal", async () => {
  const table = `text,value,char_start,char_end,json,literal\n${TEXT},Lima,7,11,"[{""start"": 12, ""end"": 17, ""value"": ""today""}]","[(7, 11, 'CITY')]"\n`;
  const { text } = await augmented(write("a.csv", table), { reword });
  expect(parseCsv(text).slice(2)).toEqual([
    [
      "today we go to Lima",
      "Lima",
      "15",
      "19",
      '[{"start": 0, "end": 5, "value": "today"}]',
      "[(15, 19, 'CITY')]",
      "1",
    ],
  ]);
});

test("the offsets of any addition point at their value, in the unit of its row", async () => {
  const UNITS = {
    utf16: (text) => text.length,
    codePoint: (text) => [...text].length,
    byte: (text) => Buffer.byteLength(text),
  };
  const words = fc
    .array(fc.constantFrom("to", "café", "🙂", "東京", "go"), { maxLength: 4 })
    .map((some) => some.map((word) => `${word} `).join(""));
  let added = 0;
  const property = fc.asyncProperty(
    words,
    words,
    fc.constantFrom("Lima", "São Tomé"),
    fc.constantFrom(...Object.values(UNITS)),
    async (before, after, value, lengthOf) => {
      const entityAfter = (lead) => ({ start: lengthOf(lead), end: lengthOf(lead + value), value });
      const row = { text: `${before}${value} ${after}now`, entities: [entityAfter(before)] };
      const lead = `so ${after}`;
      const { rows } = await additionsTo(row, { reword: () => [`${lead}${value} ${before}`] });
      for (const { entities } of rows) expect(entities).toEqual([entityAfter(lead)]);
      added += rows.length;
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
  expect(added).toBeGreaterThan(30);
});

test("a reviewer's edit that loses an entity is refused by its line", async () => {
  const file = write("b.jsonl", [{ text: TEXT, entities: [{ start: 7, end: 11 }] }]);
  const sheet = write("sheet.csv", `accept,row,source,paraphrase\nyes,1,${TEXT},go to Peru\n`);
  await expect(applyReview(file, sheet, { out: path("out.jsonl") })).rejects.toThrow(
    /line 2: .*entity/,
  );
});
