import { expect, test } from "vitest";
import { phrasesIn } from "../../src/paraphrase/keep.js";
import { otherwords } from "../support/files.js";

test.each([
  [/refund\w*/i, "Refunds and a refund", ["Refunds", "refund"]],
  [/fund/y, "I want a refunded fee", ["refunded"]],
  [/(?<=plan ).*/, "Try plan big blue ", ["big blue"]],
  [/x*/, "no such letter", []],
])("%s keeps whole words", (pattern, text, phrases) => {
  expect(phrasesIn(text, ["as is", pattern])).toEqual(["as is", ...phrases]);
});

test("the command takes a pattern between slashes, and names a broken one", () => {
  const pair = ["compare", "I want to buy a phone.", "I want to purchase a phone.", "--json"];
  const { stdout } = otherwords([...pair, "--keep", "/B[a-z]y/i"]);
  expect(JSON.parse(stdout).reasons.map(({ reason }) => reason)).toEqual(["protected"]);
  const { status, stderr } = otherwords([...pair, "--keep", "/b(/"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("Unterminated group")]);
});
