import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/backend/random.js";
import { isForeign } from "../../src/text/language.js";
import { clausesOf, segmentsOf } from "../../src/text/segments.js";
import { MaskedText } from "../../src/text/sentinels.js";
import { findSpans, occurrences } from "../../src/text/spans.js";
import { maskGroup } from "../../src/train/sentinel-masking.js";

const ENGLISH = { english: true };
const SENTINELS = ["\uE000", "\uE001", "\uE002"];

test.each([
  ["How do I reset my password?", []],
  ["WHERE IS MY CARD", []],
  ["Does the BBC sell eBooks in the U.K.?", ["BBC", "eBooks", "U.K."]],
  [
    "Priya's dog met Dr. Brown in New York on friday.",
    ["Priya", "Dr. Brown", "New York", "friday"],
  ],
  [
    "Pay €1.250,50 or 12% by March 3rd, 2024 at 3:30 p.m. sharp",
    ["€1.250,50", "12%", "March 3rd, 2024", "3:30 p.m."],
  ],
  [
    "Call +1 (555) 123-4567 about #4521, part X-9 and v1.2.3.",
    ["+1 (555) 123-4567", "#4521", "X-9", "v1.2.3"],
  ],
  [
    "Write to a.b@example.org or see https://example.org/a?b=1.",
    ["a.b@example.org", "https://example.org/a?b=1"],
  ],
  [
    "Run `npm ci` with --force in ./src/a.ts, or call foo_bar().",
    ["`npm ci`", "--force", "./src/a.ts", "foo_bar()"],
  ],
  ["Hello {user}, your {{item}} and %s are here.<br>", ["{user}", "{{item}}", "%s", "<br>"]],
  [
    'Say "hi there" to **all** the [docs](http://a.example) 👨‍👩‍👧',
    ['"hi there"', "**all**", "[docs](http://a.example)", "👨‍👩‍👧"],
  ],
  [
    "Copy %ld of %02d to %(name)s, %{name}, $t(key), <%= x %> and {} at 50% off",
    ["%ld", "%02d", "%(name)s", "%{name}", "$t(key)", "<%= x %>", "{}", "50%"],
  ],
  [
    "We have {n, plural, one {# cat} other {# cats}} here.",
    ["{n, plural, one {# cat} other {# cats}}"],
  ],
  [
    "We have {% if n %}some{% else %}no{% endif %} mail.",
    ["{% if n %}some{% else %}no{% endif %}"],
  ],
  ["It is <b>very <i>late</i></b> now.", ["<b>very <i>late</i></b>"]],
  ["Is 9 - 4 - 1 less than f(2) if f(x) = 3x^2 - 1?", ["9 - 4 - 1", "f(2)", "f(x) = 3x^2 - 1"]],
  [
    "It is -5, <10, ±3 or 18+ when total = price * 2.",
    ["-5", "<10", "±3", "18+", "total = price * 2"],
  ],
  ["It costs $5 or $10, and $a + b$ is a sum[^1] too.", ["$5", "$10", "$a + b$", "sum[^1]"]],
  ["Click Sign in to start, then tap the Add to cart button.", ["Sign in", "Add to cart"]],
  ["Open File > Save as and press Ctrl+Shift+P.", ["File > Save as", "Ctrl+Shift+P"]],
  ["Ask Maj. Gen. Osei or J. K. Lund about No. 5.", ["Maj. Gen. Osei", "J. K. Lund", "No. 5"]],
  ["I NEED 5 kg OF RICE", ["5 kg"]],
  ["whats the price of methanol in 大阪", ["methanol", "大阪"]],
])("the protected spans of %j", (text, expected) => {
  expect(findSpans(text, ENGLISH).map((span) => span.text)).toEqual(expected);
});

test("a kept phrase is found in any case, and never inside a word or a number", () => {
  expect(
    findSpans("Gift card or gift cards?", { ...ENGLISH, keep: ["gift card"] }).map(
      ({ text }) => text,
    ),
  ).toEqual(["Gift card"]);
  expect(occurrences("3, 30, 3.5, 1,3 and 3.", "3").map(({ start }) => start)).toEqual([0, 20]);
});

test("masking and restoring gives back every span of any text", () => {
  const piece = fc.constantFrom(
    "go",
    "to",
    "Oslo",
    "12",
    "{a}",
    "<b>",
    "🙂",
    "a@b.example",
    "Zoe\u0308",
    "東京",
    ",",
    "\uE001",
  );
  const property = fc.property(fc.uniqueArray(piece, { maxLength: 3 }), (pieces) => {
    const text = pieces.join(" and ");
    const masked = new MaskedText(text, findSpans(text, ENGLISH), SENTINELS);
    expect(masked.text).toMatch(/^[a-z, \uE000-\uE002]*$/);
    expect(masked.restore(masked.text)).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

test("training masks only what every sentence of a group has once", () => {
  const group = { sentences: ["We met Priya in Oslo at 5.", "At 6 we saw Priya."] };
  const { sentences } = maskGroup(
    group,
    { sentinels: ["\uE000"], wordRate: 0, english: true },
    new Random(1),
  );
  expect(sentences).toEqual(["We met \uE000 in Oslo at 5.", "At 6 we saw \uE000."]);
});

const segments = (text, long = false) =>
  segmentsOf(text, ENGLISH)
    .flatMap((one) => (long ? clausesOf(one) : one))
    .map(({ start, end }) => text.slice(start, end));

test("a document is split into its sentences, around its layout", () => {
  const wrapped = "This is a long line which was wrapped by an\r\neditor.";
  const text = `# A title\r\n\r\nMr. Smith left. He said "Go. Now." ${wrapped}\n- [ ] an item\n\`\`\`\nlet a;\n\`\`\`\n| a | b |\n\n> 1. Last!`;
  expect(segments(text)).toEqual([
    "A title",
    "Mr. Smith left.",
    'He said "Go. Now."',
    wrapped,
    "an item",
    "Last!",
  ]);
});

test("a long sentence is split at its clauses", () => {
  const text = "We bought tea, milk, and bread today, but the shop had no eggs; we will try again.";
  expect(segments(text, true)).toEqual([
    "We bought tea, milk, and bread today",
    "the shop had no eggs",
    "we will try again.",
  ]);
});

test("the segments of any text are in order and apart", () => {
  const unit = fc.constantFrom(
    "a",
    "B",
    " ",
    ". ",
    "\n",
    "\r\n",
    '"',
    "- ",
    "```",
    ", but ",
    "🙂",
    "\ud800",
    "1",
  );
  const property = fc.property(fc.string({ unit, maxLength: 60, size: "max" }), (text) => {
    const bounds = [
      0,
      ...segmentsOf(text, ENGLISH)
        .flatMap(clausesOf)
        .flatMap(({ start, end }) => [start, end]),
      text.length,
    ];
    expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["Hi!", false],
  ["cheap flights paris", false],
  ["Book Café Zoë in 東京", false],
  ["¿Dónde está mi paquete?", true],
  ["Je veux annuler ma commande", true],
  ["kubelet pod imagepullbackoff", false],
  ["postgres vacuum deadlock", false],
  ["wifi pasword", false],
  ["Bonsoir, comment vas-tu ?", true],
  ["Bestellung stornieren bitte", true],
  ["Где моя посылка?", true],
])("whether %j is foreign to an English model is %s", async (text, foreign) => {
  expect(await isForeign(text, "en")).toBe(foreign);
});
