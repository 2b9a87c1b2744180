import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readCorpora } from "../../src/datasets/read.js";
import { InputError } from "../../src/errors.js";
import { workspace } from "../support/files.js";

const { path, write } = workspace();

async function read(...paths) {
  const notices = [];
  const groups = await readCorpora(paths, (notice) => notices.push(notice));
  return { rows: groups.map(({ sentences }) => sentences), groups, notices: notices.join("\n") };
}

const ROWS = [
  ['Is "café" open, or not?', "n/a"],
  ["007", "NA"],
];
const JSON_LINES = ROWS.map(([source, target]) => JSON.stringify({ source, target })).join("\n");
const CSV = 'source,target\n"Is ""café"" open, or not?",n/a\n007,NA\n';

test.each([
  ["clean.jsonl", JSON_LINES],
  ["windows.jsonl", `\uFEFF${JSON_LINES.replace("\n", "\r\n\r\n")}\r\n`],
  ["packed.JSONL.gz", gzipSync(JSON_LINES)],
  ["decomposed.jsonl", JSON_LINES.normalize("NFD")],
  ["clean.csv", CSV],
  ["packed.csv.gz", gzipSync(CSV)],
  ["old-mac.csv", CSV.replaceAll("\n", "\r")],
  [
    "excel.csv",
    '\uFEFFsep=;\r\nMy pairs;;\r\n;;\r\nTarget; SOURCE ;\r\nn/a;"Is ""café""\r\nopen, or not?";\r\n;;\r\nNA;007;\r\n',
  ],
  ["plain.tsv", 'sentence1\tsentence2\nIs "café" open, or not?\tn/a\n007\tNA'],
  ["excel.tsv", 'text\tparaphrase\tlabel\n"Is ""café""\topen, or not?"\tn/a\tTRUE\n007\tNA\t1.0\n'],
])("%s reads as the clean file does", async (name, content) => {
  expect(await read(write(name, content))).toMatchObject({ rows: ROWS, notices: "" });
});

test("Kaggle's Quora file gives its duplicates, and names the rest by line", async () => {
  const lines = [
    '"id","qid1","qid2","question1","question2","is_duplicate"',
    '"0","1","2","What is [math]x^2[/math]?","Define\n[math]x^2[/math].","1"',
    '"1","3","4","Why is the sky blue?","Why is grass green?","0"',
    '"2","5","6","How do I sleep?","","1"',
  ];
  const { rows, notices } = await read(write("kaggle.csv", lines.join("\n")));
  expect(rows).toEqual([["What is [math]x^2[/math]?", "Define [math]x^2[/math]."]]);
  expect(notices).toContain(
    "1 row labelled as no paraphrase (line 4); 1 row with fewer than two sentences (line 5)",
  );
});

test("in GLUE's Quora file a stray quote swallows no row, and broken rows are named", async () => {
  const header = "id\tqid1\tqid2\tquestion1\tquestion2\tis_duplicate";
  const lines = [
    header,
    '0\t1\t2\t"Why me?\tWhy is it me?\t1',
    '1\t3\t4\tIs it 5"\tIs it five inches?\t1',
    "2\t5\t6\tHalf a",
  ];
  const { rows, notices } = await read(write("glue.tsv", lines.join("\n")));
  expect(rows).toEqual([
    ['"Why me?', "Why is it me?"],
    ['Is it 5"', "Is it five inches?"],
  ]);
  expect(notices).toContain("1 row without the header's 6 cells (line 4)");
});

test("COCO's captions are grouped by image, wherever they stand", async () => {
  const captions = [
    [7, "A dog\nruns."],
    [9, "A CAT."],
    [7, " A dog is running. "],
    [8, "Alone."],
    [9, "One cat."],
    [7, "Dog."],
  ];
  const annotations = captions.map(([image_id, caption], id) => ({ image_id, id, caption }));
  const { groups, notices } = await read(write("captions.json", JSON.stringify({ annotations })));
  expect(groups).toEqual([
    { id: "7", sentences: ["A dog runs.", "A dog is running.", "Dog."] },
    { id: "9", sentences: ["A CAT.", "One cat."] },
  ]);
  expect(notices).toContain("(image 8)");
});

describe("parallel files", () => {
  const source = write("a.src", "one\rline\r\n\r\nthree\u2028too\r\n");
  const target = write("a.tgt", "1\n2\n3\n\n");

  test.each([[[source]], [[source, target]], [[`${source},${target}`]]])(
    "align by line feeds alone: %#",
    async (paths) => {
      const { rows, notices } = await read(...paths);
      expect(rows).toEqual([
        ["one line", "1"],
        ["three too", "3"],
      ]);
      expect(notices).toContain("(line 2)");
    },
  );

  test("of unequal length are an error", async () => {
    await expect(read(`${source},${write("short.txt", "1\n2\n")}`)).rejects.toThrow(
      /has 3 lines and .* has 2/,
    );
  });
});

test.each([
  ["empty.jsonl", "", "is empty"],
  ["empty.csv", "\n", "is empty"],
  ["broken.jsonl", `${JSON_LINES}\n{"source": "a`, "line 3: it is not valid JSON"],
  [
    "intents.jsonl",
    '{"text": "hi", "label": "greet"}',
    'line 1: expected the strings "source" and "target"',
  ],
  ["scored.jsonl", '{"source": "a", "target": "b", "label": 4.5}', 'line 1: the label is "4.5"'],
  [
    "negative.jsonl",
    '{"source": "a", "target": "b", "label": 0}',
    "no usable row: 1 row labelled as no paraphrase",
  ],
  ["cut.jsonl.gz", gzipSync(JSON_LINES).subarray(0, 30), "cut short"],
  ["latin.csv", Buffer.from(CSV, "latin1"), "not UTF-8"],
  ["wide.csv", Buffer.from("source,target\na,b", "utf16le"), "not UTF-8"],
  ["open.csv", 'source,target\na,b\n"c,d\ne,f\n', "line 3: a quote is left open"],
  ["unnamed.csv", "left,right\na,b\n", "Its first line is: left,right"],
  ["twice.csv", "source,target,target\na,b,c\n", 'two columns are named "target"'],
  ["lines.json", JSON_LINES, "name a file of JSON Lines .jsonl"],
  ["sheet.ods", "PK", "Cannot tell the format"],
])("%s is refused with its cause", async (name, content, message) => {
  const error = await read(write(name, content)).catch((caught) => caught);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

test("a missing file is named", async () => {
  await expect(read(path("gone.jsonl"))).rejects.toThrow(/gone.jsonl: there is no such file/);
});

test.each([
  [
    "a.jsonl",
    '{"question1": "a", "question2": "b", "is_duplicate": 0}\n{"question1": "c", "question2": "d", "is_duplicate": 1}\n',
  ],
  [
    "a.json",
    '[{"source": "a", "target": "b", "Label": false}, {"source": "c", "target": "d", "quality": 0.7}]',
  ],
  ["a.csv", "sentence1,sentence2,labels\na,b,0\nc,d,1\n"],
  ["a.csv", "source;target;is_paraphrase\na;b;FALSCH\nc;d;WAHR\n"],
])(
  "a pair labelled as no paraphrase is left out, under any usual name: %#",
  async (name, content) => {
    expect((await read(write(name, content))).rows).toEqual([["c", "d"]]);
  },
);
