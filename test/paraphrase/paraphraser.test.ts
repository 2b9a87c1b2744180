import { afterAll, describe, expect, test } from "vitest";
import { InputError, Paraphraser } from "../../src/index.js";
import { Passage } from "../../src/paraphrase/passage.js";
import { select } from "../../src/paraphrase/select.js";
import { inBatches } from "../../src/paraphrase/stream-batches.js";
import { changeBetween } from "../../src/text/change.js";
import { plainForm } from "../../src/text/words.js";

const paraphraser = await Paraphraser.load();
afterAll(() => paraphraser.dispose());

const SWIM = "How can I learn to swim?";
const TEXTS = [
  SWIM,
  "",
  "I think that the shop is closed today.",
  "Where is my parcel?",
  SWIM,
  "Can you tell me how long the trip to the coast will take?",
];

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

test("the bundled model gives paraphrases that differ from the input and from each other", async () => {
  const result = await paraphraser.paraphrase(SWIM);
  expect(result).toMatchObject({ source: SWIM, shortfall: null, warnings: [] });
  expect(new Set([SWIM, ...result.paraphrases.map(({ text }) => text)].map(plainForm)).size).toBe(
    4,
  );
  for (const { text, meaning, change } of result.paraphrases) {
    expect(meaning).toBeGreaterThanOrEqual(paraphraser.manifest.meaningThreshold);
    expect(change).toBeCloseTo(changeBetween(SWIM, text), 2);
  }
});

test.each(["greedy", "beam", "sample"])(
  "with %s decoding a text gives the same alone, in any batch, or beside other calls",
  async (decoder) => {
    const options = { decoder, count: 2, beam: 2, seed: 7, explain: true };
    const alone = await Promise.all(TEXTS.map((text) => paraphraser.paraphrase(text, options)));
    expect(await collect(paraphraser.paraphraseAll(TEXTS, options))).toEqual(alone);
    expect(await collect(paraphraser.paraphraseAll(TEXTS.toReversed(), options))).toEqual(
      alone.toReversed(),
    );
  },
);

test("another seed gives other draws", async () => {
  const [first, second] = await Promise.all(
    [1, 2].map((seed) => paraphraser.paraphrase(SWIM, { seed, raw: true, count: 10 })),
  );
  expect(first.paraphrases).toHaveLength(10);
  expect(first).not.toEqual(second);
});

test.each([
  ["", "no-words"],
  [" ?! ", "no-words"],
  ["https://example.com 42", "no-words"],
  ["word ".repeat(300), "too-long"],
  ["Wo ist mein Paket, und wann kommt es an?", "language"],
  ["我的包裹在哪里？", "language"],
])("an input that cannot be reworded is declined with a reason: %#", async (text, reason) => {
  expect(await paraphraser.paraphrase(text)).toMatchObject({
    source: text,
    paraphrases: [],
    shortfall: { reason },
  });
});

test("odd characters and text that spells a marker stay harmless", async () => {
  for (const text of ["Go \u0000 home \ud800 now", "Is </s> the <pad> end?"]) {
    const { source, paraphrases } = await paraphraser.paraphrase(text);
    expect(source).toBe(text);
    const odd = paraphrases.flatMap(({ text }) => text.match(/[\p{Cc}\p{Cs}\p{Co}\uFFFD]/gu) ?? []);
    expect(odd.filter((character) => !text.includes(character))).toEqual([]);
  }
});

test.each([
  [SWIM, { count: 0 }, "count"],
  [SWIM, { count: 101 }, "count"],
  [SWIM, { colour: "red" }, 'unknown setting "colour"'],
  [undefined, {}, "must be a string"],
  ["a".repeat(100_001), {}, "the limit is 100000"],
])("a wrong call is an InputError: %#", async (text, options, message) => {
  const error = await paraphraser.paraphrase(text, options).catch((caught) => caught);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

test("a signal stops a stream, and a disposed paraphraser refuses work", async () => {
  const stop = new AbortController();
  const results = paraphraser.paraphraseAll(Array(100).fill(SWIM), { signal: stop.signal });
  await results.next();
  stop.abort();
  await expect(collect(results)).rejects.toThrow(/abort/i);

  const other = await Paraphraser.load();
  const underWay = other.paraphrase(SWIM);
  await other.dispose();
  expect(await underWay).toEqual(await paraphraser.paraphrase(SWIM));
  await expect(other.paraphrase(SWIM)).rejects.toThrow("disposed");
});

test.each([
  ["I think that you should send $1,250.50 to account 12-AB-7.", ["$1,250.50", "12-AB-7"]],
  ["Can you tell me when Anika will be in Cafe\u0301 Zoë 🙂?", ["Anika", "Cafe\u0301 Zoë", "🙂"]],
  [
    "I don't think that {name} can open <b>Save</b> or \uE000.",
    ["{name}", "<b>Save</b>", "\uE000"],
  ],
])("protected spans come through byte for byte, once: %s", async (text, spans) => {
  const { paraphrases } = await paraphraser.paraphrase(text);
  expect(paraphrases).not.toEqual([]);
  for (const paraphrase of paraphrases)
    for (const span of spans) expect(paraphrase.text.split(span)).toHaveLength(2);
});

test("a kept phrase stays", async () => {
  const { paraphrases } = await paraphraser.paraphrase("I think that it is a good idea.", {
    keep: ["good idea"],
  });
  expect(paraphrases).not.toEqual([]);
  for (const { text } of paraphrases) expect(text).toContain("good idea");
});

test("a document keeps its layout, and says what it left", async () => {
  const fixed =
    "\r\n\r\n```\r\nI think that it is code.\r\n```\r\n1. Wo ist mein Paket, und wann kommt es an?\r\n";
  const { paraphrases, warnings } = await paraphraser.paraphrase(
    `- I think that it is late. ${SWIM}${fixed}`,
  );
  expect(paraphrases).not.toEqual([]);
  for (const { text } of paraphrases) {
    expect([text.slice(0, 2), text.slice(-fixed.length)]).toEqual(["- ", fixed]);
    expect(text).not.toMatch(/I think that it is late|How can I learn to swim\?/);
  }
  expect(warnings.map(({ reason }) => reason)).toEqual(["language"]);
});

test("a passage keeps its closing colon, and a later clause gains no capital", () => {
  const model = { manifest: paraphraser.manifest };
  const input = "Do this - Anika knows the code:";
  const clause = {
    start: 10,
    end: input.length,
    spans: [{ start: 0, end: 5, text: "Anika", kind: "name" }],
  };
  const written = `The code is known to ${model.manifest.sentinels[0]}.`;
  expect(new Passage({ text: input }, clause, model).finish(written)).toBe(
    "the code is known to Anika:",
  );
});

describe("selection", () => {
  const source = "Close the door now.";
  const standard = { source, spans: [], english: true, meaningThreshold: 0.5 };
  const pick = (candidates, count, change = "medium") =>
    select(
      candidates.map(([text, more]) => ({
        text,
        fluency: -1,
        finished: true,
        meaning: 0.9,
        change: changeBetween(source, text),
        ...more,
      })),
      standard,
      { count, change },
    );

  test("ranks what passes, and gives each of the rest its reason", () => {
    const { chosen, rejected } = pick(
      [
        ["close the DOOR now"],
        ["Shut the door now."],
        ["Shut the door now!", { fluency: -2 }],
        ["Shut the door now."],
        ["Now close the door.", { fluency: -0.2 }],
        ["Do close the door now."],
        ["Close the door and", { finished: false }],
        ["Close the the door now."],
        ["Open the door now."],
        ["Paint the door now.", { meaning: 0.1 }],
        ["..."],
      ],
      3,
    );
    expect(chosen.map(({ text }) => text)).toEqual(["Now close the door.", "Shut the door now."]);
    expect(
      rejected
        .map(({ reason }) => reason)
        .sort()
        .join(" "),
    ).toBe("copy direction garbled meaning no-words padded repeat unfinished");
  });

  test("aims for the amount of change that is asked for", () => {
    const candidates = [["Shut the door now."], ["The door must be shut now."]];
    expect(["low", "high"].map((change) => pick(candidates, 1, change).chosen[0].text)).toEqual(
      candidates.flat(),
    );
  });
});

test("a shortfall counts its causes", async () => {
  const { paraphrases, shortfall } = await paraphraser.paraphrase("Go home.", { count: 40 });
  expect(shortfall).toMatchObject({
    reason: "too-few-variants",
    message: expect.stringContaining(`Found ${paraphrases.length} of 40`),
  });
  expect(shortfall.message).toMatch(/rejected: [a-z-]+ \d+/);
});

describe("batching a stream", () => {
  test("answers what has come without waiting for a full batch", async () => {
    async function* typed() {
      yield* [1, 2, 3, 4];
      await new Promise(() => {});
    }
    const batches = inBatches(typed(), 3);
    expect([(await batches.next()).value, (await batches.next()).value]).toEqual([[1, 2, 3], [4]]);
  });

  test("gives out what came before a failure", async () => {
    async function* failing() {
      yield 1;
      throw new Error("line 2");
    }
    const batches = inBatches(failing(), 3);
    expect((await batches.next()).value).toEqual([1]);
    await expect(batches.next()).rejects.toThrow("line 2");
  });
});
