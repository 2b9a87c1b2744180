// The expected values come from: python scripts/reference-scores.py test/fixtures/rows.jsonl
// The sentences are model-written.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { score } from "../../src/eval/metrics/index.js";
import { tokens13a } from "../../src/eval/metrics/protocols.js";
import { readLines } from "../support/files.js";

const rows = readLines("test/fixtures/rows.jsonl");
const expected = JSON.parse(readFileSync("test/fixtures/scores.json", "utf8"));

test.each(["chen2020", "sacrebleu"])(
  "the %s protocol matches the reference scorers",
  (protocol) => {
    const { cosine, ...reference } = expected[protocol];
    const { scores, signature } = score(rows, { protocol });
    for (const [name, value] of Object.entries(reference))
      expect(scores[name], name).toBeCloseTo(value, 6);
    expect(scores.ibleu).toBeCloseTo(0.8 * reference.bleu4 - 0.2 * reference.bleuOri, 6);
    expect(scores.distinct).toBeCloseTo(26 / 9);
    expect(signature).toMatch(new RegExp(`protocol:${protocol}.*refs:var\\|alpha:0.8`));
  },
);

test("NLTK counts a short sentence in every order, and sacreBLEU does not", () => {
  const pair = [
    { source: "x", output: "a man rides a red bike .", references: ["a man rides a bike ."] },
    { source: "x", output: "two dogs play", references: ["two dogs are playing"] },
  ];
  const { bleu1, bleu2, bleu3, bleu4 } = score(pair).scores;
  expect([bleu1, bleu2, bleu3, bleu4].map((value) => value.toFixed(2))).toEqual([
    "80.00",
    "70.71",
    "55.03",
    "42.73",
  ]);
  expect(score(pair, { protocol: "sacrebleu" }).scores.bleu4.toFixed(2)).toBe("45.18");
});

test("13a keeps numbers and apostrophes whole", () => {
  expect(tokens13a("It's $1,250.50, in 3-4 well-lit rooms &amp; so.").join(" ")).toBe(
    "It's $ 1,250.50 , in 3 - 4 well-lit rooms & so .",
  );
});

test("empty outputs score 0, not NaN", () => {
  expect(
    new Set(Object.values(score([{ source: "a b", references: ["c d"], output: "" }]).scores)),
  ).toEqual(new Set([0]));
});

test("an interval is seeded, and as wide as the standard error says", () => {
  const halves = Array.from({ length: 400 }, (_, row) => ({
    source: "s",
    references: ["yes"],
    output: row % 2 ? "yes" : "no",
  }));
  const { intervals } = score(halves, { intervals: true });
  // 50 ± 1.96 · 50 ÷ √400
  expect(Math.abs(intervals.rouge1[0] - 45.1)).toBeLessThan(0.8);
  expect(Math.abs(intervals.rouge1[1] - 54.9)).toBeLessThan(0.8);
  expect(intervals.bleu1[0]).toBeCloseTo(intervals.rouge1[0]);
  expect(score(halves, { intervals: true }).intervals).toEqual(intervals);
});

test("rows that cannot be scored are refused", () => {
  expect(() => score([])).toThrow("no rows");
  expect(() => score([{ source: "a", output: "a", references: [] }])).toThrow(
    "Row 1 has no reference",
  );
});
