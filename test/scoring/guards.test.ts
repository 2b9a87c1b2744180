import { expect, test } from "vitest";
import { FIDELITY_GUARDS, noticesOf, PROPOSAL_GUARDS } from "../../src/scoring/guards.js";
import { findSpans } from "../../src/text/spans.js";

function reasonFor(source, text) {
  const constraints = { source, spans: findSpans(source, { english: true }), english: true };
  return noticesOf([...PROPOSAL_GUARDS, ...FIDELITY_GUARDS], text, constraints)[0]?.reason;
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
  ["invented", "The nurse left their keys.", "The nurse forgot her keys."],
  ["protected", "|||| Delete them?", "||| Remove them?"],
  ["protected", "no cars | one car", "no vehicles, one vehicle"],
  ["garbled", "The parcel is late.", "The \uFFFD is delayed."],
  ["copy", "Please say what's new.", "Say what is new, please."],
  ["grammar", 'At noon she said "We won."', 'She said "We won." at noon'],
  ["protected", "Copy %d files to %s.", "To %s, copy %d files."],
  ["protected", "What is 12 - 5?", "Tell me what 12 5 is."],
  ["protected", "Click Save as first.", "First click Save."],
  ["protected", "The year was 2024.", "- It was 2024."],
  ["grammar", "To build it, run:", "Run to build it:"],
  ["grammar", "Here are the steps:", "The steps: here they are:"],
  ["padded", "Close the door.", "Do close the door now."],
])("the guard for %s stops %j becoming %j", (reason, source, candidate) => {
  expect(reasonFor(source, candidate)).toBe(reason);
});

test.each([
  ["Fly from Oslo to Lima.", "Fly to Lima from Oslo."],
  ["It rose by 3% to $5.", "It went to $5, a rise by 3%."],
  ["Click Save to finish.", "To finish, press Save once."],
  ["Copy %1$d files to %2$s.", "To %2$s, copy %1$d files."],
  ["To build it, run:", "To compile it, run:"],
  ["Priya and Omar left.", "Omar and Priya left."],
  ["send the file to mark", "Send Mark the file"],
])("%j may become %j", (source, candidate) => {
  expect(reasonFor(source, candidate)).toBeUndefined();
});
