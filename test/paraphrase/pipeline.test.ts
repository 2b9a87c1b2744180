// The pipeline on a Proposer and a Judge whose answers are spelled out.
import { expect, test } from "vitest";
import { decodingSettings, rankingSettings } from "../../src/models/manifest.js";
import { paraphraseSettings } from "../../src/paraphrase/options.js";
import { paraphraseBatch } from "../../src/paraphrase/pipeline.js";

const SOURCE = "Close the door now.";

async function resultOf(candidates, options = {}, decoding = {}) {
  const known = new Map(candidates);
  const models = {
    manifest: {
      language: "en",
      decoding: decodingSettings.parse(decoding),
      ranking: rankingSettings.parse({}),
    },
    proposer: {
      fits: () => true,
      unknownSymbols: () => [],
      propose: async (requests) =>
        requests.map(() =>
          candidates.map(([text, more]) => ({ text, logProb: -0.3, finished: true, ...more })),
        ),
    },
    judge: {
      candidateThresholds: { meaning: 0.8, fluency: 0.6 },
      fits: () => true,
      score: async (pairs) =>
        pairs.map(([, text]) => ({ meaning: 0.95, fluency: 0.9, ...known.get(text) })),
    },
  };
  const settings = paraphraseSettings.parse({ explain: true, ...options });
  const [result] = await paraphraseBatch(models, [{ text: SOURCE, settings }]);
  return { ...result, texts: result.paraphrases.map(({ text }) => text) };
}

test("what is under a threshold never fills the count, and each of the rest has its reason", async () => {
  const { texts, rejected, shortfall } = await resultOf([
    ["close the DOOR now"],
    ["Shut the door now."],
    ["Shut the door now!", { logProb: -2 }],
    ["Do close the door now."],
    ["Close the door and", { finished: false }],
    ["Close the door now, Anika."],
    ["Shut door 7 now."],
    ["Paint the door now.", { meaning: 0.79 }],
    ["Wash the door now.", { meaning: 0.1 }],
    ["Fix the door now.", { meaning: 0.1 }],
    ["Kick the door now.", { meaning: 0.1 }],
    ["Now do the door closing.", { fluency: 0.59 }],
    ["..."],
  ]);
  expect(texts).toEqual(["Shut the door now."]);
  expect([...new Set(rejected.map(({ reason }) => reason))].sort().join(" ")).toBe(
    "copy fluency invented meaning no-words padded repeat unfinished",
  );
  expect(shortfall).toEqual({
    reason: "too-few-variants",
    message: expect.stringMatching(/^Found 1 of 3 .* might change the meaning/),
  });
});

test("quality ranks first, and then a new word", async () => {
  const { texts } = await resultOf([
    ["The door must be shut now.", { fluency: 0.62 }],
    ["Now close the door."],
    ["Now shut the door."],
  ]);
  expect(texts).toEqual([
    "Now shut the door.",
    "Now close the door.",
    "The door must be shut now.",
  ]);
});

test("among equals it aims for the amount of change that is asked for", async () => {
  const candidates = [["Shut the door now."], ["The door must be shut now."]];
  const firstFor = async (change) => (await resultOf(candidates, { change })).texts[0];
  expect([await firstFor("low"), await firstFor("high")]).toEqual(candidates.flat());
});

test("a candidate that the Judge has not seen is not offered", async () => {
  const candidates = [["Paint the door now.", { logProb: 0, meaning: 0 }], ["Shut the door now."]];
  expect(
    (await resultOf(candidates, { count: 1 }, { rounds: 1, judgedPerResult: 1 })).texts,
  ).toEqual([]);
});

test("what the generator finds unlikely is refused, by a floor for each amount of change", async () => {
  const candidates = [["Shut the door now."], ["The door must be shut now.", { logProb: -0.45 }]];
  const decoding = { leastLogProb: { low: -0.2, medium: -0.4, high: -0.5 } };
  const [low, medium, high] = await Promise.all(
    ["low", "medium", "high"].map((change) => resultOf(candidates, { change }, decoding)),
  );
  expect([low, medium, high].map(({ texts }) => texts.length)).toEqual([0, 1, 2]);
  expect(medium.rejected).toMatchObject([{ text: candidates[1][0], reason: "unlikely" }]);
});

test("a sure Judge makes up for an unsure generator, and two doubts together refuse", async () => {
  const least = { low: 0.5, medium: 0.5, high: 0.1 };
  const decoding = { quality: { bias: 0, meaning: 0.5, fluency: 0.5, logProb: 4, least } };
  const [barely, sure] = [
    { meaning: 0.85, fluency: 0.65 },
    { meaning: 0.999, fluency: 1 },
  ];
  const candidates = [
    ["Shut the door now.", { ...barely, logProb: -0.01 }],
    ["Pull the door to now.", { ...barely, logProb: -0.5 }],
    ["The door must be shut now.", { ...sure, logProb: -0.5 }],
  ];
  const { texts, rejected } = await resultOf(candidates, {}, decoding);
  expect(texts).toEqual(["The door must be shut now.", "Shut the door now."]);
  expect(rejected).toMatchObject([{ text: "Pull the door to now.", reason: "unlikely" }]);
  expect((await resultOf(candidates, { change: "high" }, decoding)).texts).toHaveLength(3);
});
