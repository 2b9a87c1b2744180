import { describe, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { parse } from "yaml";
import { augmentInMemory } from "../../src/augment/in-memory.js";
import { readCorpus } from "../../src/datasets/read.js";
import { paraphraseSettings } from "../../src/paraphrase/options.js";
import { again, augmented, backendThat } from "../support/augment.js";
import { workspace } from "../support/files.js";

const { path, write } = workspace();
const rowsOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("a nested field", () => {
  const chat = (content) => ({ messages: [{ content: "Be brief." }, { content }] });
  const file = write("chats.jsonl", [chat("Why is the sky blue?"), { messages: [] }]);

  test.each(["messages[1].content", "messages.1.content", "messages[-1].content"])(
    "is reached by %s, and a row without it stays",
    async (column) => {
      expect(rowsOf((await augmented(file, { column })).text)).toEqual([
        chat("Why is the sky blue?"),
        { ...chat("Why is the sky blue? again"), paraphrase_of: 1 },
        { messages: [] },
      ]);
    },
  );

  test("that no row has is refused with those that exist", async () => {
    await expect(augmented(file, { column: "messages[0].text" })).rejects.toThrow(
      /no column "messages\[0\]\.text".*"messages\[0\]\.content", "messages\[1\]\.content"/,
    );
  });

  test("is found in the tests of a JSON object", async () => {
    const config = { prompts: [{ raw: "{{q}}" }], tests: [{ vars: { q: "Hello there" } }] };
    const { text } = await augmented(write("c.json", JSON.stringify(config)), { column: "vars.q" });
    expect(JSON.parse(text)).toEqual({
      ...config,
      tests: [...config.tests, { vars: { q: "Hello there again" }, paraphrase_of: 1 }],
    });
  });
});

describe("promptfoo's tests", () => {
  const CONFIG = `# Support bot
prompts: ["Answer: {{question}}"]
tests:
  - description: refunds # the commonest
    vars:
      question: &refund Can {{name}} get a refund?
      name: Ann
    assert: &polite
      - { type: contains, value: "007" }
      - type: javascript
        value: |
          output.length > 0

  - vars:
      question: |
        Where is
        my parcel?
      limit: 0.50
    assert: *polite
  - { vars: { question: Who are you }, threshold: 1 }
  - vars: { question: *refund }
  - file://more.yaml
  - vars: { other: Nothing here }
defaultTest: {}
`;

  test.each([
    ["LF", CONFIG],
    ["CRLF", CONFIG.replaceAll("\n", "\r\n")],
  ])("gain copies with their assertions, with %s", async (_, source) => {
    const reword = (text) => [`${text.trim()} ok`, `no: ${text.trim()} #1`];
    const { text } = await augmented(write("p.yaml", source), { column: "vars.question", reword });
    const { tests, ...rest } = parse(source);
    const copies = (row, at) =>
      at > 2
        ? []
        : reword(row.vars.question).map((question) => ({
            ...row,
            vars: { ...row.vars, question },
            paraphrase_of: at + 1,
          }));
    expect(parse(text)).toEqual({
      ...rest,
      tests: tests.flatMap((row, at) => [row, ...copies(row, at)]),
    });
    expect(text.match(/&\w+/g)).toEqual(["&refund", "&polite"]);
    expect(text.match(/limit: 0\.50/g)).toHaveLength(3);
    const rerun = await augmented(write("q.yaml", text), { column: "vars.question", reword });
    expect(rerun.text).toBe(text);
  });

  test("with entity offsets gain nothing", async () => {
    const file = write("o.yml", "- text: fly to Porto\n  entities: [{ start: 7, end: 12 }]\n");
    expect((await augmented(file)).summary.shortfalls).toEqual({ offsets: 1 });
  });
});

test.each([
  ['"- say \\"hi\\"\\n- it\'s [Ann](name)\\n"', "\n"],
  ["'- say \"hi\"\n\n    - it''s [Ann](name)\n\n    '", "\n"],
  ["'- say \"hi\"\n\n    - it''s [Ann](name)'", ""],
])("Rasa's examples in a quoted string gain lines (%#)", async (examples, end) => {
  const { text } = await augmented(write("q.yml", `nlu:\n- intent: a\n  examples: ${examples}\n`));
  expect(parse(text).nlu[0].examples).toBe(
    `- say "hi"\n- it's [Ann](name)\n- say "hi" again\n- it's [Ann](name) again${end}`,
  );
});

describe("a workbook", () => {
  const save = async (name, ...sheets) => {
    await writeWorkbook(sheets, { dateFormat: "yyyy-mm-dd" }).toFile(path(name));
    return path(name);
  };

  test("is augmented as CSV, and its text stays text", async () => {
    const data = [
      ["text", "id", "note", "day"],
      ['a 5" screen,\nplease', "007", { value: "=1+1", type: String }, new Date("2024-03-01")],
      ["hello", 2.5, true],
    ];
    const file = await save("rows.xlsx", { data, dateFormat: "yyyy-mm-dd" });
    expect((await augmented(file)).text).toBe(
      "\uFEFFtext,id,note,day,paraphrase_of\r\n" +
        '"a 5"" screen,\nplease",007,\'=1+1,2024-03-01,\r\n' +
        '"a 5"" screen,\nplease again",007,\'=1+1,2024-03-01,1\r\n' +
        "hello,2.5,TRUE,,\r\nhello again,2.5,TRUE,,2\r\n",
    );
    await expect(augmented(file, { out: path("more.xlsx") })).rejects.toThrow(
      /End its name in \.csv/,
    );
  });

  test("is read as pairs, unless it has several sheets", async () => {
    const data = [
      ["source", "target", "label"],
      ["a b", "c d", true],
      ["e f", "g h", 0],
    ];
    expect(await readCorpus(await save("pairs.xlsx", { data }), () => {})).toEqual([
      { sentences: ["a b", "c d"] },
    ]);
    const two = await save("two.xlsx", { data, sheet: "Train" }, { data, sheet: "Test" });
    await expect(readCorpus(two, () => {})).rejects.toThrow(/several sheets \("Train", "Test"\)/);
  });
});

test("rows in memory gain copies that keep what JSON cannot hold", async () => {
  const row = {
    vars: { q: "fly to Porto", at: new Date(0) },
    id: 2n ** 63n,
    entities: [{ start: 7, end: 12 }],
  };
  const before = structuredClone(row);
  const { rows, summary } = await augmentInMemory([row], {
    column: "vars.q",
    settings: paraphraseSettings.parse({}),
    openBackend: backendThat((text) => again(`we ${text}`)),
  });
  expect(rows).toEqual([
    before,
    {
      ...row,
      vars: { ...row.vars, q: "we fly to Porto again" },
      entities: [{ start: 10, end: 15 }],
      paraphrase_of: 1,
    },
  ]);
  expect(summary).toEqual({ rows: 1, additions: 1, shortfalls: {} });
});
