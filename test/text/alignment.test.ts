import fc from "fast-check";
import { expect, test } from "vitest";
import { alignSentences } from "../../src/text/alignment.js";

const shapes = (source, target) =>
  alignSentences(source, target)
    .map((bead) => `${bead.source.length}-${bead.target.length}`)
    .join(" ");
const [SHOP, TRAIN, RAIN] = ["The shop is closed.", "The train is late.", "Heavy rain is coming."];

test.each([
  [[SHOP, TRAIN, RAIN], ["The shop is shut.", "It will rain heavily."], "1-1 1-0 1-1"],
  [[SHOP], [RAIN, "The shop is shut."], "0-1 1-1"],
  [[SHOP, TRAIN], ["The shop is shut and the train is delayed."], "2-1"],
  [["The shop is shut and the train is delayed."], [SHOP, TRAIN], "1-2"],
  [["Thanks a lot."], ["Much obliged."], "1-1"],
])("%j and %j align as %s", (source, target, expected) => {
  expect(shapes(source, target)).toBe(expected);
});

test("every sentence is in exactly one bead, in order", () => {
  const text = fc.array(fc.constantFrom(SHOP, TRAIN, RAIN, "Yes."), {
    minLength: 1,
    maxLength: 90,
    size: "max",
  });
  fc.assert(
    fc.property(text, text, (source, target) => {
      const beads = alignSentences(source, target);
      expect([beads.flatMap((bead) => bead.source), beads.flatMap((bead) => bead.target)]).toEqual([
        source,
        target,
      ]);
    }),
    { seed: 1, numRuns: 40 },
  );
});
