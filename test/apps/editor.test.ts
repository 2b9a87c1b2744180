import { expect, test } from "vitest";
import { EMPTY, isHandEdited, retyped, withSentence } from "../../web/draft.js";
import { Offers } from "../../web/offers.js";
import { Work } from "../../web/work.js";

const draftOf = (...texts) => texts.reduce((draft, text) => retyped(draft, text, true), EMPTY);
const editsOf = ({ sentences }) => sentences.filter(isHandEdited).map(({ original }) => original);
const WISHES = { change: "medium", keep: [] };

test.each([
  [
    "an edit",
    ["It is late. We must go home.", "Hello there. It is late. We may go home."],
    ["We must go home."],
  ],
  [
    "two edits of one sentence",
    ["We must go home.", "We may go home.", "We may go out."],
    ["We must go home."],
  ],
  ["an edit taken back", ["We must go home.", "We may go home.", "We must go home."], []],
  ["a sentence typed with pauses", ["We must", "We must go", "We must go home."], []],
  ["another text", ["We must go home.", "The shop closes at six."], []],
])("a draft follows %s", (_, texts, originals) => {
  expect(editsOf(draftOf(...texts))).toEqual(originals);
});

test("an alternative moves the later sentences, and is no edit by hand", () => {
  const taken = withSentence(draftOf("It is late.\n\nWe must go."), 0, {
    text: "The hour is late.",
  });
  const { text, sentences } = retyped(taken, `${taken.text} Now.`, true);
  expect(taken.sentences.map(({ start, end }) => text.slice(start, end))).toEqual([
    "The hour is late.",
    "We must go.",
  ]);
  expect([sentences[0].typed, editsOf({ sentences })]).toEqual(["It is late.", []]);
});

test("others are never ones that were shown, and come to an end", async () => {
  const bySeed = [["a", "b"], ["A!", "c", "d", "e", "f"], ["b"], ["f"]];
  const paraphrase = async (_, { seed }) => ({
    paraphrases: bySeed[seed].map((text) => ({ text })),
  });
  const offers = new Offers({ paraphrase });
  const [sentence] = draftOf("It is late.").sentences;
  const shown = [];
  for (let click = 0; click < 4; click++) {
    await offers.find(sentence, WISHES, new AbortController().signal);
    const { texts, exhausted } = offers.of(sentence, WISHES);
    shown.push(exhausted ? "end" : texts.join(""));
  }
  expect(shown).toEqual(["ab", "cde", "f", "end"]);
});

test("the chosen sentence goes first, and Stop ends the work", () => {
  const calls = [];
  const paraphrase = (text, { signal }) => new Promise(() => calls.push({ text, signal }));
  const view = { ...draftOf("It is late. We must go."), chosen: 0, wishes: WISHES };
  const work = new Work(
    new Offers({ paraphrase }),
    () => view,
    () => {},
  );
  const states = () => calls.map(({ text, signal }) => [text, signal.aborted]);
  work.resume();
  work.resume();
  view.chosen = 1;
  work.resume();
  expect(states()).toEqual([
    ["It is late.", true],
    ["We must go.", false],
  ]);
  work.stop();
  expect(states()).toEqual([
    ["It is late.", true],
    ["We must go.", true],
  ]);
});
