import { afterAll, expect, test } from "vitest";
import { InputError, Paraphraser } from "../../src/index.js";
import { otherwords, parseLines, workspace } from "../support/files.js";

const { write } = workspace();
const paraphraser = await Paraphraser.load();
afterAll(() => paraphraser.dispose());

const reasonsFor = async (...call) =>
  (await paraphraser.compare(...call)).reasons.map(({ reason }) => reason);
const [SHOP, TRAIN, RAIN] = [
  "The shop is closed today.",
  "My train is running late.",
  "Bring an umbrella.",
];

test.each([
  ["Where is my parcel?", "Can you tell me where my package is?"],
  ["I forgot my password.", "I can't remember my password."],
  ["The flight was rescheduled to 3 May.", "The flight was moved to 3 May."],
  [SHOP, SHOP],
  [`${SHOP} ${TRAIN}`, "The store is shut today. My train is delayed."],
])("%j may become %j", async (source, target) => {
  expect(await paraphraser.compare(source, target)).toMatchObject({
    source,
    target,
    accepted: true,
    reasons: [],
  });
});

test.each([
  ["meaning", "The parcel from Oslo has not arrived yet.", "Oslo has not received the parcel yet."],
  [
    "meaning",
    "I don't want to renew my subscription.",
    "You don't want my subscription to be renewed.",
  ],
  ["meaning", "Your payment may have failed.", "Your payment has failed."],
  [
    "fluency",
    "Close the window before you leave.",
    "The window is to be closed before leaving by you.",
  ],
  ["protected", "Send $30 to Priya.", "Transfer the money to Priya."],
  ["invented", "We can meet soon.", "We can meet on Friday."],
  ["protected", "Run this.\n```\nls -a\n```", "Run this.\n```\nls -l\n```"],
  ["dropped", `${SHOP} ${TRAIN} ${RAIN}`, `${SHOP} ${RAIN}`],
  ["added", SHOP, `${SHOP} ${RAIN}`],
])("the reason %s stops %j becoming %j", async (reason, source, target) => {
  expect(await reasonsFor(source, target)).toContain(reason);
});

test("a kept phrase must stay", async () => {
  const pair = [SHOP, "The store is closed today."];
  expect([await reasonsFor(...pair), await reasonsFor(...pair, { keep: ["shop"] })]).toEqual([
    [],
    ["protected"],
  ]);
});

test("in a long text the one wrong sentence is named", async () => {
  const around = `${SHOP} ${RAIN} `.repeat(300);
  const { meaning, change, reasons } = await paraphraser.compare(
    `${around}${TRAIN} ${around}`,
    `${around}My train is running early. ${around}`,
  );
  expect(reasons.find(({ reason }) => reason === "meaning").message).toContain(
    '"My train is running early."',
  );
  expect(meaning).toBeLessThan(0.5);
  expect(change).toBeLessThan(0.001);
});

test.each([
  ["no-words", "", SHOP],
  ["no-words", SHOP, " ?! "],
  [
    "language",
    "Wo ist mein Paket, und wann kommt es an?",
    "Where is my parcel, and when will it come?",
  ],
  ["language", SHOP, "商店今天关门。"],
  ["too-long", "word ".repeat(300), "term ".repeat(300)],
  ["too-long", SHOP, "a".repeat(100_001)],
])("what cannot be read gets the reason %s, and no score (%#)", async (reason, source, target) => {
  expect(await paraphraser.compare(source, target)).toMatchObject({
    accepted: false,
    meaning: null,
    fluency: null,
    change: null,
    reasons: [{ reason }],
  });
});

test("it accepts what paraphrase returns, with the same scores", async () => {
  const { source, paraphrases } = await paraphraser.paraphrase("How do I reset my password?");
  expect(paraphrases).not.toEqual([]);
  for (const { text, ...scores } of paraphrases)
    expect(await paraphraser.compare(source, text)).toMatchObject({ accepted: true, ...scores });
});

test("a wrong call is an InputError", () =>
  expect(paraphraser.compare(SHOP)).rejects.toThrow(InputError));

test("the command gives a line for each row, whatever its label, and succeeds whatever the verdict", async () => {
  const pairs = [
    [SHOP, TRAIN],
    [SHOP, ""],
    [SHOP, "The store is shut today."],
  ];
  const file = write(
    "pairs.csv",
    `source,target,label\n${pairs.map((pair, row) => `${pair},${row % 2}\n`).join("")}`,
  );
  const { status, stdout } = otherwords(["compare", "--pairs", file, "--json"]);
  expect([status, parseLines(stdout)]).toEqual([
    0,
    await Promise.all(pairs.map((pair) => paraphraser.compare(...pair))),
  ]);
  expect(otherwords(["compare", SHOP, TRAIN])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Refused: .*meaning 0\.\d\d.*\n$/),
  });
});

test.each([
  [["--pairs", write("short.csv", "source,target\na,b\nc\n")], /line 3: its cells do not fit/],
  [["--pairs", write("group.jsonl", [{ sentences: ["a", "b", "c"] }])], /line 1: expected a pair/],
  [[SHOP], /a source and a target/],
])("the command refuses %j", (parameters, message) => {
  expect(otherwords(["compare", ...parameters])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
