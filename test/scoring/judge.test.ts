// Kinds of fault that the bundled Judge must keep out of the results of `paraphrase`.
import { afterAll, expect, test } from "vitest";
import { BUNDLED_JUDGE } from "../../src/io/folder.js";
import { openJudgeFolder } from "../../src/io/open-folder.js";
import { faultsOf } from "../../src/scoring/judge.js";

const { judge, dispose } = await openJudgeFolder(BUNDLED_JUDGE, {});
afterAll(dispose);

test.each([
  ["Can I open a profile?", "Can I open a account?"],
  ["When do the films start?", "What time does the films start?"],
  ["Close the door now.", "Close the the door now."],
  ["Do not cancel my order.", "Cancel my order."],
  ["The card works.", "The card doesn't work."],
  ["Book two rooms for tomorrow.", "Reserve two rooms for today."],
  ["Book two rooms for tomorrow.", "Reserve three rooms for tomorrow."],
  ["Costs fell by 7% in May.", "In May, costs fell to 7%."],
  ["Over 200 people came.", "There came 200 people."],
  ["Please cancel order 4471.", "Can you cancel orders 4471?"],
  ["She lent me her pen.", "She gave me her pen."],
  ["Profits dropped last year.", "Profits grew last year."],
  ["Please mute the sound and pack.", "Mute the sound and unpack."],
  ["Fly from Oslo to Lima.", "Take a flight from Lima to Oslo."],
  ["Move money from my savings.", "Move money to my savings."],
  ["The dog bit the cat.", "The cat bit the dog."],
  ["Priya called Omar.", "Priya was called by Omar."],
  ["Tea is better than coffee.", "Coffee is better than tea."],
  ["Why was I charged a fee?", "Why did I charge a fee?"],
  ["Please repeat yourself.", "I'd like to repeat myself."],
  ["She is at home.", "He is at home."],
  ["Where is my key?", "Where is your key?"],
  ["Where is my parcel?", "Where is my dog?"],
  ["The deal is with regulators.", "regulators have the deal."],
])("%j may not become %j", async (source, target) => {
  const [verdict] = await judge.score([[source, target]]);
  expect(faultsOf(verdict, judge.candidateThresholds), JSON.stringify(verdict)).not.toEqual([]);
});
