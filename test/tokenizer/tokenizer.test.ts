import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { changeBetween } from "../../src/text/change.js";
import { plainForm, restoreCase } from "../../src/text/words.js";
import { learnMerges } from "../../src/tokenizer/merges.js";
import { Tokenizer } from "../../src/tokenizer/tokenizer.js";
import { MARKERS, UNKNOWN } from "../../src/tokenizer/tokens.js";
import { learnVocabulary } from "../../src/tokenizer/vocabulary.js";

const CORPUS = [
  "The cat sat on the mat.",
  "The cat didn't sit, did it?",
  "A constructor and __proto__ sat on the mat <s> </s>.",
];
const learn = (kind, size) =>
  new Tokenizer(
    JSON.parse(JSON.stringify(learnVocabulary([...CORPUS, ...CORPUS], { kind, size }))),
  );

describe("the subword vocabulary", () => {
  const tokenizer = learn("subword", 400);
  const awkward = fc.array(
    fc.constantFrom(
      " ",
      "  ",
      "\n",
      "\t",
      "'s",
      " the",
      "cat",
      "\uFEFF",
      "é",
      "東",
      "🙂",
      ...MARKERS,
    ),
  );
  const texts = fc.oneof(
    fc.string({ unit: "binary" }),
    awkward.map((pieces) => pieces.join("")),
  );

  test("round-trips any text, and never encodes to a marker", () => {
    const encodeInBulk = tokenizer.bulkEncoder();
    const property = fc.property(texts, (text) => {
      const ids = tokenizer.encode(text);
      expect(tokenizer.decode(ids)).toBe(text);
      expect(ids.filter((id) => id < MARKERS.length)).toEqual([]);
      expect(encodeInBulk(text)).toEqual(ids);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("gives a common word one token, and keeps to its size", () => {
    expect(tokenizer.encode("The cat sat")).toHaveLength(3);
    expect(learn("subword", 265).size).toBe(265);
  });

  test("merges the commonest pair first", () => {
    expect(
      learnMerges(
        new Map([
          ["abc", 3],
          ["bc", 2],
          ["xy", 1],
        ]),
        9,
      ),
    ).toEqual([
      ["b", "c"],
      ["a", "bc"],
    ]);
  });
});

test.each(["word", "subword"])("a sentinel is one token of a %s vocabulary", (kind) => {
  const tokenizer = new Tokenizer(
    learnVocabulary([...CORPUS, ...CORPUS], { kind, size: 400, sentinels: 2 }),
  );
  const text = `the cat sat on ${tokenizer.sentinels[1]}.`;
  expect(tokenizer.encode(text)).toContain(tokenizer.size - 1);
  expect(tokenizer.decode(tokenizer.encode(text))).toBe(text);
});

describe("the word vocabulary", () => {
  test("holds the commonest words in lower case, and the rest are unknown", () => {
    const tokenizer = learn("word", 6);
    expect(tokenizer.size).toBe(6);
    expect(tokenizer.encode("THE zebra")).toEqual([MARKERS.length, UNKNOWN]);
  });

  test("decodes with the spacing of prose", () => {
    const tokenizer = learn("word", 100);
    expect(tokenizer.decode(tokenizer.encode("The constructor didn't sit, did __proto__?"))).toBe(
      "the constructor didn't sit, did __proto__?",
    );
  });
});

test("lower-case output regains the source's capitals", () => {
  expect(restoreCase("can i see nasa in oslo, and how?", "How is NASA seen in Oslo?")).toBe(
    "Can I see NASA in Oslo, and how?",
  );
  expect(restoreCase("iphones are sold", "Buy iPhones")).toBe("iPhones are sold");
});

test.each([
  ["How are you?", "how are you", 0],
  ["How can I swim", "How do I swim", 0.25],
  ["a b c", "a c", 1 / 3],
  ["one", "two three", 1],
])("the change from %j to %j is %d", (first, second, change) => {
  expect(changeBetween(first, second)).toBeCloseTo(change);
});

test("a plain form ignores case and punctuation, and nothing else", () => {
  expect(plainForm("Don’t e-mail ME!")).toBe(plainForm("dont email me"));
  expect(plainForm("किताब")).not.toBe(plainForm("कताब"));
});
