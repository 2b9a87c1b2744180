import { expect, test } from "vitest";
import { FIDELITY_GUARDS, noticesOf, PROPOSAL_GUARDS } from "../../src/scoring/guards.js";
import { RULES } from "../../src/scoring/rules/index.js";
import { findSpans } from "../../src/text/spans.js";

function reasonFor(source, text) {
  const constraints = { source, spans: findSpans(source, { english: true }), english: true };
  return noticesOf([...PROPOSAL_GUARDS, ...FIDELITY_GUARDS, ...RULES], text, constraints)[0]
    ?.reason;
}

test.each([
  ["protected", "Send 30 to Priya.", "Send Priya 300."],
  ["protected", "Ask NASA about it.", "Put it to Nasa."],
  ["protected", "Greet {name} now.", "Now greet {name} and {name}."],
  [
    "protected",
    "Put <i> before the text and </b> after.",
    "Place </b> before the text and <i> after.",
  ],
  ["invented", "We can meet soon.", "Let's meet on Friday."],
  ["invented", "The parcel is late.", "The parcle is delayed."],
  ["grammar", "Can I open a profile?", "Can I open a account?"],
  ["grammar", "When do the films start?", "What time does the films start?"],
  ["copy", "Please say what's new.", "Say what is new, please."],
  ["grammar", "The deal is with regulators.", "regulators have the deal."],
  ["negation", "Do not cancel my order.", "Cancel my order."],
  ["negation", "The card works.", "The card doesn't work."],
  ["quantity", "Book two rooms for tomorrow.", "Reserve two rooms for today."],
  ["quantity", "Costs fell by 7% in May.", "In May, costs fell to 7%."],
  ["quantity", "Over 200 people came.", "There came 200 people."],
  ["quantity", "Please cancel order 4471.", "Can you cancel orders 4471?"],
  ["direction", "She lent me her pen.", "She gave me her pen."],
  ["direction", "Profits dropped last year.", "Profits grew last year."],
  ["direction", "Please mute the sound and pack.", "Mute the sound and unpack."],
  ["roles", "Fly from Oslo to Lima.", "Take a flight from Lima to Oslo."],
  ["roles", "Move money from my savings.", "Move money to my savings."],
  ["roles", "The dog bit the cat.", "The cat bit the dog."],
  ["roles", "Priya called Omar.", "Priya was called by Omar."],
  ["roles", "Tea is better than coffee.", "Coffee is better than tea."],
  ["roles", "Why was I charged a fee?", "Why did I charge a fee?"],
  ["roles", "Please repeat yourself.", "I'd like to repeat myself."],
  ["grammar", 'At noon she said "We won."', 'She said "We won." at noon'],
  ["roles", "She is at home.", "He is at home."],
  ["roles", "Where is my key?", "Where is your key?"],
])("the check for %s stops %j becoming %j", (reason, source, candidate) => {
  expect(reasonFor(source, candidate)).toBe(reason);
});

test.each([
  ["Do not cancel my order.", "I don't want my order cancelled."],
  ["I wonder if it works.", "I wonder whether or not it works."],
  ["Profits dropped by 3%.", "Profits fell 3%."],
  ["Fly from Oslo to Lima.", "Fly to Lima from Oslo."],
  ["Priya called Omar.", "Omar was called by Priya."],
  ["Two boys are sharing a sandwich.", "A sandwich is being shared by two boys."],
  ["It costs one euro for each hour.", "It is a euro an hour."],
  ["Why was I charged a fee?", "Why did I get charged a fee?"],
  ["The bill was paid and the card was blocked.", "They paid the bill and blocked the card."],
  ["It rose by 3% to $5.", "It went to $5, a rise by 3%."],
  ["Over 200 people came.", "More than 200 people came."],
  ["Priya and Omar left.", "Omar and Priya left."],
  ["send the file to mark", "Send Mark the file"],
])("%j may become %j", (source, candidate) => {
  expect(reasonFor(source, candidate)).toBeUndefined();
});
