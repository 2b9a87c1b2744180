import fc from "fast-check";
import { expect, test } from "vitest";
import { splitCorpus } from "../../src/datasets/split.js";
import { seenShare } from "../../src/datasets/statistics.js";
import { otherwords, readLines, workspace } from "../support/files.js";

const { path, write } = workspace();

test("no sentence is in two parts, no row is lost, and no part is over its size", () => {
  const sentence = fc
    .tuple(fc.nat(150), fc.boolean())
    .map(([number, loud]) => (loud ? `SENTENCE ${number}!` : `sentence ${number}`));
  const groups = fc.array(
    fc.record({ sentences: fc.array(sentence, { minLength: 2, maxLength: 3 }) }),
    {
      minLength: 20,
      maxLength: 60,
    },
  );
  const property = fc.property(groups, fc.nat(), (corpus, seed) => {
    const { train, valid, test } = splitCorpus(corpus, { valid: 4, test: 6, seed, by: "sentence" });
    expect([seenShare(train, valid), seenShare(train, test), seenShare(valid, test)]).toEqual([
      0, 0, 0,
    ]);
    expect(new Set([...train, ...valid, ...test])).toEqual(new Set(corpus));
    expect(valid.length <= 4 && test.length <= 6).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

const groups = Array.from({ length: 60 }, (_, row) => ({
  id: `${row}`,
  sentences: ["a", "b", "c"].map((name) => `${name} ${row}`),
}));

test("by row, the sizes are exact and each group's source is picked at random", () => {
  const settings = { valid: 5, test: 10, seed: 0, by: "row" };
  const split = splitCorpus(groups, settings);
  expect(Object.values(split).map(({ length }) => length)).toEqual([45, 5, 10]);
  expect(new Set(split.train.map(({ sentences }) => sentences[0][0])).size).toBe(3);
  for (const { id, sentences } of split.train)
    expect(sentences.toSorted()).toEqual(groups[id].sentences);
  expect(splitCorpus(groups, settings)).toEqual(split);
  expect(splitCorpus(groups, { ...settings, seed: 1 })).not.toEqual(split);
});

test("the command writes three files, prints their statistics, and replaces nothing unasked", () => {
  const call = ["split", write("groups.jsonl", groups), "--out", path("parts")];
  expect(otherwords(call).stdout).toMatch(
    /train +51 +153 +153 +2\.0 +54\n +valid +3 .* 0\.0%\n +test +6 /,
  );
  expect(readLines(path("parts/test.jsonl"))).toHaveLength(6);
  expect(otherwords(call)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--overwrite"),
  });
  expect(otherwords([...call, "--overwrite", "--test", "60"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("leave none"),
  });
});
