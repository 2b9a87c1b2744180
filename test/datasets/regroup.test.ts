import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cutAtShare, cutAtThreshold, scorePairs } from "../../src/datasets/regroup/pairs.js";
import { EmbeddingCache } from "../../src/scoring/embedder.js";
import { otherwords, readLines, workspace } from "../support/files.js";

const { path, write } = workspace();

test("every unordered pair is scored, each sentence is embedded once, and only pinned vectors stay", async () => {
  const embedded = [];
  const cache = new EmbeddingCache({
    async embed(texts) {
      embedded.push(...texts);
      return texts.map((text) => Float32Array.of(Math.cos(text.length), Math.sin(text.length)));
    },
  });
  const groups = Array.from({ length: 1200 }, (_, row) => ({
    sentences: [`a ${row}`, `bb ${row}`, "in every group"],
  }));
  const pairs = await scorePairs(groups, cache, new Set(["a 0"]));
  expect(pairs).toHaveLength(3600);
  expect(pairs[0]).toMatchObject({
    source: "a 0",
    target: "bb 0",
    cosine: expect.closeTo(Math.cos(1)),
  });
  expect(embedded).toHaveLength(2401);
  expect(cache.vector("a 0")).toHaveLength(2);
  expect(() => cache.vector("a 1")).toThrow();
});

test("a cut keeps the closest pairs in their order", () => {
  const pairs = [0.5, 0.9, 0.1, 0.7, 0.5].map((cosine) => ({ cosine }));
  expect(cutAtShare(pairs, 0.6)).toEqual({ kept: [pairs[0], pairs[1], pairs[3]], cut: 0.5 });
  expect(cutAtThreshold(pairs, 0.5).kept).toEqual([pairs[1], pairs[3]]);
  expect(cutAtShare(pairs, 0).kept).toEqual([]);
});

const file = write("groups.jsonl", [
  {
    id: "dog",
    sentences: [
      "A dog runs on the beach.",
      "A dog is running along the beach.",
      "It is a sunny afternoon.",
      "a dog runs on the beach",
    ],
  },
  {
    id: "cook",
    sentences: [
      "A man cooks <img src=x onerror=alert(1)> pasta.",
      "A man is cooking pasta.",
      "The room has tiled walls.",
    ],
  },
]);

test("the command keeps close pairs, and its report is one inert file", () => {
  const paraphrases = write("true.csv", "source,target\nIt is cold.,It is chilly.\n");
  const call = [
    "regroup",
    file,
    "--out",
    path("pairs.jsonl"),
    "--report",
    path("report.html"),
    "--paraphrases",
    paraphrases,
  ];
  const { stdout, stderr } = otherwords(call);
  expect(stdout).toContain("Kept 2 of 6 pairs from 2 groups");
  expect(stderr).toContain("Left out 1 sentences that repeat");
  expect(readLines(path("pairs.jsonl")).map(({ id, target }) => [id, target])).toEqual([
    ["dog", "A dog is running along the beach."],
    ["cook", "A man is cooking pasta."],
  ]);
  const report = readFileSync(path("report.html"), "utf8");
  for (const part of [
    "Random pairs",
    "True paraphrases",
    "First component",
    "Just dropped",
    "&lt;img src=x",
  ])
    expect(report).toContain(part);
  expect(report).not.toMatch(/<(img|script|link)/);
});

test.each([
  [["--out", file], "would replace"],
  [["--out", path("x.jsonl"), "--threshold", "0.5", "--keep-share", "0.5"], "cannot be used with"],
  [["--out", path("x.jsonl"), "--keep-share", "38"], "from 0 to 1"],
])("the command refuses %j", (flags, message) => {
  expect(otherwords(["regroup", file, ...flags])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});
