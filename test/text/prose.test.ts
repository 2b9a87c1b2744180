import { parse } from "@formatjs/icu-messageformat-parser";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { segmentsOf } from "../../src/text/segments.js";
import { MaskedText } from "../../src/text/sentinels.js";
import { findSpans, replaceSpans } from "../../src/text/spans.js";
import { plainText } from "../../src/text/typed.js";

const ENGLISH = { english: true };
const proseOf = (text) => segmentsOf(text, ENGLISH).filter(({ fixed }) => !fixed);
const reworded = (text) => proseOf(text).map((segment) => segment.text);

/** The worst that a generator may do: every word outside the spans is another. */
const scrambled = (text) =>
  replaceSpans(text, proseOf(text), (segment) => {
    const masked = new MaskedText(segment.text, segment.spans, [
      ..."\uE000\uE001\uE002\uE003\uE004\uE005\uE006\uE007",
    ]);
    return masked.restore(masked.text.replace(/\p{L}+/gu, "zz"));
  });

test.each([
  ["It weighs approx. 4 kg. Ship it.", 2],
  ["Ask Lt. Col. Osei first. She knows.", 2],
  ["Bring fruit, e.g. Braeburn apples, and tea, i.e. Assam.", 1],
  ["See No. 5 and Fig. 2. They agree.", 2],
  ["No. I will not.", 2],
  ["We met J. K. Lund and Ada M. Obi there.", 1],
  ["It has tea, milk, etc. The rest is gone.", 2],
  ["Lund et al. [2011] found it on Jan. 5 at Acme Inc. in town.", 1],
  ["We sell in the U.S. It works.", 2],
])("%j has %d sentences", (text, count) => {
  expect(reworded(text)).toHaveLength(count);
});

test.each([
  ["a heading", "## Get help\n\nTitle\n=====\nAsk us.", ["Ask us."]],
  [
    "a footnote's mark",
    "It is kept.[^a] Export it.\n\n[^a]: For a year.",
    ["It is kept.", "Export it.", "For a year."],
  ],
  [
    "an admonition",
    ":::tip Save first\nPin it.\n:::\n!!! note\n    Read it.",
    ["Pin it.", "Read it."],
  ],
  ["maths", "$$\nthe total\n\nis large\n$$\nSo it grows.", ["So it grows."]],
  [
    "MDX",
    'import A from "a";\n\nexport const b = {\n\n  the: end,\n};\n\n<A\n  title="the end"\n/>\nUse it.',
    ["Use it."],
  ],
  [
    "front matter and comments",
    "---\ntitle: the end\n---\n<!--\nnot this\n-->\nBut this.",
    ["But this."],
  ],
  ["a term", "Good night\n\n: What we say.", ["What we say."]],
  ["an address", "Write to us:  \nthe old mill  \nlower town", ["Write to us:"]],
  [
    "a letter's frame",
    "Subject: the plan\n\nHi team,\n\nIt is late.\n\n> Is it late?\n\nMany thanks,\nAda\nhead of sales\n\nP.S. The door will be open at night.",
    ["It is late.", "P.S.", "The door will be open at night."],
  ],
  ["a payload", "Please translate this: It is late. Go home.", ["Please translate this:"]],
  [
    "a payload below",
    "Summarize the following text.\n\nIt is late.",
    ["Summarize the following text."],
  ],
  ["a question's payload", "Is this review fair: it was cold", ["Is this review fair:"]],
  [
    "a payload after more instructions",
    "Rate this hotel review. Use one word.\n\nThe bed was hard.\n\nThe view was fine.",
    ["Rate this hotel review.", "Use one word."],
  ],
  [
    "a payload on the next lines",
    "Who is wrong in this conversation?\nAda: It is late.\nBo: It is early.",
    ["Who is wrong in this conversation?"],
  ],
  [
    "a payload after a role",
    "You are a clerk.\n\nList the dates in the minutes below.\n\nWe met in May.\n\nBe brief.",
    ["You are a clerk.", "List the dates in the minutes below.", "Be brief."],
  ],
  [
    "a payload above",
    "The tap drips.\n\nIt is loud.\n\nHow urgent is the request above? Say why.",
    ["How urgent is the request above?", "Say why."],
  ],
  [
    "a payload in triple quotes",
    'Be brief.\n"""\nIt is late.\n"""\nGo on.',
    ["Be brief.", "Go on."],
  ],
  ["a payload after an arrow", "Translate it -> It is late.", ["Translate it ->"]],
  ["a payload under a rule", "Sort this list.\n---\nIt is late.", []],
  [
    "labelled lines after a request",
    "Choose the kinder one.\n\nOption 1: Go away.\nOption 2: Do leave.",
    ["Choose the kinder one."],
  ],
  ["a raw block", "{% raw %}Keep it.{% endraw %}", []],
  [
    "a plural's skeleton",
    "{n, plural, =0 {No mail.} other {{who, select, ada {She sent #.} other {They sent #.}}}}",
    ["No mail.", "She sent #.", "They sent #."],
  ],
  ["block tags", "{{#if a}}Edit it.{{else}}Ask us.{{/if}}", ["Edit it.", "Ask us."]],
  ["paragraph tags", "<p>Edit it.</p><h2>Not this.</h2>", ["Edit it."]],
])("%s is not reworded", (_, text, expected) => {
  expect(reworded(text)).toEqual(expected);
});

test.each([
  "hi can you help me",
  "Hi {name}, it is ready.",
  "Thanks!",
  "Note: it is late.",
  "Make it so: now.",
])("%j is prose", (text) => expect(reworded(text)).toEqual([text]));

test.each([
  "Hi Ada,\n\nCan you check this report?\n\nI need it today.",
  "The table below shows the prices.\n\nI need it today.",
  "Is the water below 5 degrees?\n\nI need it today.",
  "I need it today.\n\nIs the shelf above the sink free?",
])("%j has no payload", (text) => expect(reworded(text)).toContain("I need it today."));

describe("any template keeps its structure", () => {
  const words = fc.constantFrom("It is late.", "one cat", "We sent {name} it.", "Go # now", "");
  const nested = (wrap) =>
    fc.letrec((tie) => ({
      text: fc
        .array(fc.oneof({ maxDepth: 3 }, words, tie("block")), { minLength: 1, maxLength: 3 })
        .map((parts) => parts.join(" ")),
      block: fc
        .tuple(fc.nat(), tie("text"), tie("text"))
        .map(([kind, ...bodies]) => wrap(kind, bodies)),
    })).text;

  test("in ICU", () => {
    const messages = nested(
      (kind, [one, other]) =>
        `{n, ${kind % 2 ? "plural" : "select"}, one {${one}} other {${other}}}`,
    );
    const shapeOf = (message) =>
      JSON.stringify(parse(message), (key, value) =>
        value?.type === 0 && key !== "" ? "text" : value,
      );
    fc.assert(
      fc.property(messages, (text) => shapeOf(scrambled(text)) === shapeOf(text)),
      { seed: 1 },
    );
  });

  test("in Handlebars, Jinja and ERB", () => {
    const TAGS = [
      ["{{#if a}}", "{{else}}", "{{/if}}"],
      ["{% for a in b %}\n", "\n{% else %}\n", "\n{% endfor %}"],
      ["<% if a %>", "<% else %>", "<% end %>"],
    ];
    const templates = nested((kind, [one, other]) => {
      const [open, middle, close] = TAGS[kind % TAGS.length];
      return open + one + middle + other + close;
    });
    const shapeOf = (text) => text.match(/\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|\{name\}|#|\n/g);
    fc.assert(
      fc.property(
        templates,
        (text) => void expect(shapeOf(scrambled(text))).toEqual(shapeOf(text)),
      ),
      { seed: 1 },
    );
  });
});

test("equal arguments that change places are noticed", () => {
  const text = "Copy %s to %s.";
  const maskedWith = (sentinels) => new MaskedText(text, findSpans(text, ENGLISH), sentinels);
  const masked = maskedWith(["\uE000", "\uE001"]);
  expect(masked.keepsOrder("Put \uE000 in \uE001.")).toBe(true);
  expect(masked.keepsOrder("Into \uE001 put \uE000.")).toBe(false);
  expect(maskedWith([]).keepsOrder("Put %s in %s.")).toBe(false);
});

describe("typed text", () => {
  const plainOf = (text, keep = []) => {
    const options = { ...ENGLISH, keep };
    return plainText({ text, spans: findSpans(text, options) }, options);
  };

  test.each([
    ["what s the time", "what's the time"],
    ["i don t think we ll go", "i don't think we'll go"],
    ["a plain t shirt in size s", "a plain t shirt in size s"],
    ["the model s is fast", "the model s is fast"],
    ["pls can u send ur list", "please can you send your list"],
    ["r u sure ur not late", "are you sure you're not late"],
    ["make a u turn", "make a u turn"],
    ["My pass\u200Bword is wrong.\uFEFF", "My password is wrong."],
    ["WHERE DO I PAY?", "Where do I pay?"],
    ["How Do I Fly To Oslo?", "How do I fly to Oslo?"],
  ])("%j is read as %j", (text, plain) => expect(plainOf(text).text).toBe(plain));

  test("a frozen phrase is not touched", () => {
    expect(plainOf("pls say what s", ["pls", "what s"]).text).toBe("pls say what s");
  });

  test.each([
    ["I NEED 5 kg OF RICE", "Send me 5 kg of rice", "SEND ME 5 kg OF RICE"],
    ["How Do I Pay You?", "What's the way to pay?", "What's The Way To Pay?"],
    ["Where is it?", "Find it.", "Find it."],
  ])("a result for %j is typed like it", (text, result, typed) => {
    expect(plainOf(text).retype(result)).toBe(typed);
  });
});
