import { afterAll, describe, expect, test } from "vitest";
import { MaskedPrompt } from "../../src/generation/masked-prompt.js";
import { ModelProposer } from "../../src/generation/proposer.js";
import { InputError, Paraphraser } from "../../src/index.js";
import { BUNDLED_MODEL } from "../../src/io/folder.js";
import { openFolder } from "../../src/io/open-folder.js";
import { paraphraseSettings } from "../../src/paraphrase/options.js";
import { inBatches } from "../../src/paraphrase/stream-batches.js";
import { changeBetween } from "../../src/text/change.js";
import { plainForm } from "../../src/text/words.js";

const paraphraser = await Paraphraser.load();
afterAll(() => paraphraser.dispose());

const PASSWORD = "How do I reset my password?";
const TEXTS = [
  PASSWORD,
  "",
  "I think that the shop is closed today.",
  "Where is my parcel?",
  PASSWORD,
  "Can you tell me how long the trip to the coast will take?",
];

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

test("the bundled model gives paraphrases that differ from the input and from each other", async () => {
  const result = await paraphraser.paraphrase(PASSWORD);
  expect(result).toMatchObject({ source: PASSWORD, shortfall: null, warnings: [] });
  expect(
    new Set([PASSWORD, ...result.paraphrases.map(({ text }) => text)].map(plainForm)).size,
  ).toBe(4);
  for (const { text, meaning, change } of result.paraphrases) {
    expect(meaning).toBeGreaterThan(0.5);
    expect(change).toBeCloseTo(changeBetween(PASSWORD, text), 2);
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
    [1, 2].map((seed) => paraphraser.paraphrase(PASSWORD, { seed, raw: true, count: 10 })),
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
  [PASSWORD, { count: 0 }, "count"],
  [PASSWORD, { count: 101 }, "count"],
  [PASSWORD, { colour: "red" }, 'unknown setting "colour"'],
  [undefined, {}, "must be a string"],
  ["a".repeat(100_001), {}, "the limit is 100000"],
])("a wrong call is an InputError: %#", async (text, options, message) => {
  const error = await paraphraser.paraphrase(text, options).catch((caught) => caught);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

test("a signal stops a stream, and a disposed paraphraser refuses work", async () => {
  const stop = new AbortController();
  const results = paraphraser.paraphraseAll(Array(100).fill(PASSWORD), { signal: stop.signal });
  await results.next();
  stop.abort();
  await expect(collect(results)).rejects.toThrow(/abort/i);

  const other = await Paraphraser.load();
  const underWay = other.paraphrase(PASSWORD);
  await other.dispose();
  expect(await underWay).toEqual(await paraphraser.paraphrase(PASSWORD));
  await expect(other.paraphrase(PASSWORD)).rejects.toThrow("disposed");
});

test.each([
  ["I think that you should send $1,250.50 to account 12-AB-7.", ["$1,250.50", "12-AB-7"]],
  ["I need to book a table for Anika at Cafe\u0301 Zoë 🙂", ["Anika", "Cafe\u0301 Zoë", "🙂"]],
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
    `- I think that it is late. ${PASSWORD}${fixed}`,
  );
  expect(paraphrases).not.toEqual([]);
  for (const { text } of paraphrases) {
    expect([text.slice(0, 2), text.slice(-fixed.length)]).toEqual(["- ", fixed]);
    expect(text).not.toMatch(/I think that it is late|How do I reset my password\?/);
  }
  expect(warnings.map(({ reason }) => reason)).toEqual(["language"]);
});

test("a clause keeps its closing colon, and a later one gains no capital", () => {
  const { manifest } = paraphraser;
  const spans = [{ start: 0, end: 5, text: "Anika", kind: "name" }];
  const prompt = new MaskedPrompt(
    { text: "Anika knows the code:", spans, midSentence: true },
    { ...manifest, input: "masked" },
    undefined,
  );
  expect(prompt.restore(`The code is known to ${manifest.sentinels[0]}.`)).toBe(
    "the code is known to Anika:",
  );
});

const CLAUSES = [
  "I would like to buy a new phone before the end of the month",
  "I do not have enough money in my account at the moment.",
];

test("a long sentence is reworded whole", async () => {
  const { paraphrases } = await paraphraser.paraphrase(CLAUSES.join(", but "));
  expect(paraphrases).not.toEqual([]);
  for (const { text } of paraphrases) expect(text).toMatch(/phone.*month.*account/);
});

test("a model with masked input rewords a long sentence one clause at a time", async () => {
  const { generator, manifest, dispose } = await openFolder(BUNDLED_MODEL, {});
  const text = CLAUSES.join(", but ");
  const source = { text, start: 0, end: text.length, spans: [], midSentence: false };
  const controls = paraphraseSettings.parse({ count: 1, beam: 1 });
  const proposer = new ModelProposer(generator, { ...manifest, input: "masked" });
  const [proposals] = await proposer.propose([{ source, controls }], 0).finally(dispose);
  const kept = proposals.map(({ text }) => CLAUSES.filter((one) => text.includes(one)).length);
  expect(Math.min(...kept)).toBe(1);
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
