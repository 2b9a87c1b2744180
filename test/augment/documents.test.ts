import { existsSync } from "node:fs";
import { parse as parseCsv } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { InputError } from "../../src/errors.js";
import { augmented } from "../support/augment.js";
import { workspace } from "../support/files.js";

const { path, write } = workspace();
const outputOf = async (name, content, options) =>
  (await augmented(write(name, content), options)).text;

describe("tables", () => {
  test.each([
    [
      "commas",
      "a.csv",
      "id,text,intent\n007,hi there,greet\n",
      "id,text,intent,paraphrase_of\n007,hi there,greet,\n007,hi there again,greet,1\n",
    ],
    [
      "a mark, semicolons, CRLF and no last line break",
      "a.csv",
      "\uFEFFText;Note\r\nhi, you;NA",
      "\uFEFFText;Note;paraphrase_of\r\nhi, you;NA;\r\nhi, you again;NA;1",
    ],
    [
      "a title and blank rows",
      "a.csv",
      "Our bot, May\n\ntext,n\nhi,1\n\n,\n",
      "Our bot, May\n\ntext,n,paraphrase_of\nhi,1,\nhi again,1,1\n\n,,\n",
    ],
    [
      "every cell quoted",
      "a.csv",
      '"text","n"\n"a ""b""\nc","1"\n',
      '"text","n","paraphrase_of"\n"a ""b""\nc","1",""\n"a ""b""\nc again","1","1"\n',
    ],
    [
      "TSV with a stray quote",
      "a.tsv",
      'text\tn\na 5" screen\t1\nbye\t2\n',
      'text\tn\tparaphrase_of\na 5" screen\t1\t\na 5" screen again\t1\t1\nbye\t2\t\nbye again\t2\t2\n',
    ],
    [
      "an earlier run's additions",
      "a.csv",
      "text,paraphrase_of\nhi,\nhello,1\nbye,\n",
      "text,paraphrase_of\nhi,\nhi again,1\nhello,1\nbye,\nbye again,2\n",
    ],
    [
      "one column, whose commas are text",
      "a.csv",
      'text\nhi, you\n"so, bye"\n',
      'text,paraphrase_of\n"hi, you",\n"hi, you again",1\n"so, bye",\n"so, bye again",2\n',
    ],
    [
      "a delimiter at the end of every row",
      "a.csv",
      "text,n\nhi,1,\n",
      "text,n,paraphrase_of\nhi,1,\nhi again,1,1\n",
    ],
    [
      "a JSON array",
      "a.json",
      '[\n  {"text": "hi"},\n  {"text": "bye"}\n]\n',
      '[\n  {"text": "hi"},\n  {"text": "hi again", "paraphrase_of": 1},\n  {"text": "bye"},\n  {"text": "bye again", "paraphrase_of": 2}\n]\n',
    ],
    [
      "JSON Lines with a 64-bit id",
      "a.jsonl",
      '{"id": 9007199254740993, "text": "hi"}\r\n',
      '{"id": 9007199254740993, "text": "hi"}\r\n{"id": 9007199254740993, "text": "hi again", "paraphrase_of": 1}\r\n',
    ],
  ])("keep their dialect: %s", async (_, name, content, expected) => {
    expect(await outputOf(name, content)).toBe(expected);
  });

  test("keep any other cell, in originals and additions", async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a0 ,;"\n\r\t=é'), maxLength: 6 });
    const property = fc.asyncProperty(
      fc.array(cell, { minLength: 1, maxLength: 5 }),
      async (cells) => {
        const rows = cells.map((note, row) => ({ text: `row ${row}`, note }));
        const output = await outputOf(
          "any.csv",
          stringify(rows, { header: true, quoted_match: /\r/ }),
        );
        expect(parseCsv(output, { columns: true }).map(({ note }) => note)).toEqual(
          cells.flatMap((one) => [one, one]),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test.each([
    ["windows-1252", Buffer.from("text\ncaf\xe9\n", "latin1")],
    ["utf-16le", Buffer.from("text\ncafé\n", "utf16le")],
  ])("are read in %s when told to, and written in UTF-8", async (encoding, bytes) => {
    expect(await outputOf("a.csv", bytes, { encoding })).toBe(
      "text,paraphrase_of\ncafé,\ncafé again,1\n",
    );
  });

  test("make text of a new cell that a spreadsheet would run", async () => {
    const output = await outputOf("a.csv", "text,n\nsum it,-1\n", { reword: () => ["=SUM(A1)"] });
    expect(output).toBe("text,n,paraphrase_of\nsum it,-1,\n'=SUM(A1),-1,1\n");
  });
});

describe("Rasa data", () => {
  const NLU = `version: "3.1" # pinned
nlu:
- intent: fly
  examples: |
    - fly from [Porto]{"entity": "city", "role": "from"} to [NYC](city:New York)
- synonym: New York
  examples: |
    - NYC
# Small talk
- intent: greet
  examples:
  - text: |
      hi [Ann][{"entity": "name"}, {"entity": "user"}]
    metadata:
      id: 007
`;
  const backwards = (text) => [text.split(" ").reverse().join(" ")];

  test("gains examples whose annotations follow their words, and loses nothing", async () => {
    const output = await outputOf("nlu.yml", NLU, { reword: backwards });
    const [fly, synonym, greet] = parseYaml(output, { schema: "failsafe" }).nlu;
    expect(fly.examples.split("\n")[1]).toBe(
      '- [NYC](city:New York) to [Porto]{"entity": "city", "role": "from"} from fly',
    );
    expect(synonym.examples).toBe("- NYC\n");
    expect(greet.examples[1]).toEqual({
      text: '[Ann][{"entity": "name"}, {"entity": "user"}] hi\n',
      metadata: { id: "007" },
    });
    const lines = output.split("\n");
    expect([...lines.slice(0, 5), ...lines.slice(6, 16), ""].join("\n")).toBe(NLU);
  });

  test("is the same with CRLF and a byte-order mark", async () => {
    const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    expect(await outputOf("nlu.yml", saved(NLU))).toBe(saved(await outputOf("nlu.yml", NLU)));
  });

  test("protects annotated values, and rewords only the intents picked", async () => {
    const kept = [];
    const reword = (_, { keep }) => [...(kept.push(keep) && [])];
    expect(await outputOf("nlu.yml", NLU, { reword, label: ["fly"] })).toBe(NLU);
    expect(kept).toEqual([["[Porto]", "[NYC]"]]);
  });
});

describe("prose is reworded in place", () => {
  const shout = (text) => [text.toUpperCase()];

  test("in Markdown's paragraphs only", async () => {
    const page = (one, two, three) =>
      `---\ntitle: a page\n---\n# a heading\n\n${one}\n\n- ${two}\n\n> ${three}\n\n\`\`\`\nsome code\n\`\`\`\n\n| a |\n|---|\n| b |\n`;
    expect(await outputOf("a.md", page("one", "two", "three"), { reword: shout })).toBe(
      page("ONE", "TWO", "THREE"),
    );
  });

  test("with Markdown's inline markup protected", async () => {
    const kept = [];
    await outputOf("a.md", "See [the guide](a.md), `npm` and *this*.\n", {
      reword: (text, { keep }) => kept.push(...keep) && [text],
    });
    expect(kept).toEqual(["[the guide](a.md)", "`npm`", "*this*"]);
  });

  test("in plain text, with its line endings", async () => {
    expect(await outputOf("a.txt", "one.\r\n\r\n```\nas is\n```\ntwo", { reword: shout })).toBe(
      "ONE.\r\n\r\n```\nas is\n```\nTWO",
    );
  });
});

test.each([
  ["a.csv", "a,b\n1,2\n", {}, /name it with --column\. Its columns are: "a", "b"/],
  ["a.csv", "text,question\n1,2\n", {}, /not clear which column/],
  ["a.csv", "text,n\n1,2\n", { column: "body" }, /no column "body"\. Its columns are: "text", "n"/],
  ["a.csv", "text,n\nhi,1\nhi, you,2\n", {}, /line 3: the header has 2 cells, and this row 3/],
  ["a.csv", 'text,n\nhi,1\n"open,2\nbye,3\n', {}, /line 3: a quote is left open/],
  [
    "a.csv",
    Buffer.from("text\nhi\ncaf\xe9\n", "latin1"),
    {},
    /line 3: it is not UTF-8.*--encoding/,
  ],
  [
    "a.csv",
    "text,intent\nhi,greet\n",
    { label: ["great"] },
    /no label "great"\. Its labels are: greet/,
  ],
  [
    "a.csv",
    "Phrases, May\n\ntext,n\nhi,1\n",
    {},
    /line 1: either it or line 3 could be the header/,
  ],
  [
    "a.csv",
    "says,kind\nHi there,greet\nWhy so?,question\n",
    {},
    /--column\. Its columns are: "says", "kind"/,
  ],
  ["a.csv", "says\nhello\nquestion\n", {}, /--column\. Its columns are: "says"/],
  ["a.csv", "text,kind,note\nHi, you,greet,\nBye,leave,\n", {}, /line 2: it has more cells/],
  ["a.csv", 'text,kind\n"Open it,open\nIt is 5",size\n', {}, /line 2: a quote is left open/],
  ["a.json", '[{"text": "hi"},\n{"text": 5}]', {}, /line 2: expected a string/],
  ["a.json", '[{"text": "hi"}]', { shard: { index: 1, count: 2 } }, /could not be joined/],
  ["a.csv", "text\nhi\n", { encoding: "klingon" }, /encoding is not supported/],
  ["a.csv", "", {}, /is empty/],
  ["a.jsonl", '{"text": "hi"}\n{"text": \n', {}, /line 2: it is not valid JSON/],
  ["a.jsonl", '{"text": "hi"}\n{"text": 5}\n', {}, /line 2: expected a string/],
  ["a.txt", "a".repeat(1_100_000), {}, /line 1: it is past the limit/],
  ["a.yml", "nlu:\n- intent: a\n examples: b\n", {}, /line 3: it is not valid YAML/],
  ["a.yml", "stories: []\n", {}, /not Rasa NLU data/],
  ["a.ods", "", {}, /must be one of: \.csv/],
])("refuses a bad %s, and writes nothing (%#)", async (name, content, options, message) => {
  const out = path("never");
  const error = await augmented(write(name, content), { out, ...options }).catch(
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect([out, `${out}.partial`].filter(existsSync)).toEqual([]);
});
