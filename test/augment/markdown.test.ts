import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { sameTreeGuard } from "../../src/augment/documents/markdown-tree.js";
import { segmentsOf } from "../../src/text/segments.js";
import { replaceSpans } from "../../src/text/spans.js";
import { augmented } from "../support/augment.js";
import { workspace } from "../support/files.js";

const { write } = workspace();

/** Turns each "old" that may change into "new". */
function renewed(text, { keep }) {
  const segments = segmentsOf(text, { keep, english: true, wrapped: true }).filter(
    ({ fixed }) => !fixed,
  );
  const reword = ({ text: sentence, spans }) =>
    sentence.replace(/old/g, (word, at) =>
      spans.some(({ start, end }) => start <= at && at < end) ? word : "new",
    );
  return [replaceSpans(text, segments, reword)];
}
const outputOf = async (content, name = "a.md") =>
  (await augmented(write(name, content), { reword: renewed })).text;

/** Each "WORD" is prose, and each "old" is not. */
const BLOCKS = [
  "It is WORD, and\nso WORD.",
  "## The old way",
  "The old way\n---",
  "> [!TIP]\n> It is WORD.\n> Very WORD.",
  "- [ ] Drop the WORD one\n- [x] Keep **the old** WORD one",
  "1. It is WORD:\n\n   ```\n   old\n\n   old\n   ```\n\n   Still WORD.",
  ":::info The old title\nIt is WORD.\n:::",
  '!!! note "The old title"\n\n    It is WORD.\n\n        old code',
  "$$\nold\n\nold\n$$",
  "With $old + 1$ it is WORD.",
  "{% if old %}\nIt is WORD.\n{% endif %}",
  "{% raw %}\n\nThe old text.\n\n{% endraw %}",
  "It is WORD.[^old] So WORD.\n\n[^old]: A WORD note.",
  "The old term\n: A WORD thing.",
  "Write to the WORD place:  \nthe old mill  \nold town",
  "| old | b |\n|---|---|\n| the old | one |",
  "old | b\n--- | ---\nthe old | one",
  'import Old from "old";',
  '<Tabs\n  label="the old"\n  values={[old]}>',
  "<!--\nThe old note.\n\nThe old text.\n-->",
  "See [the old page](old.md) or `old` if WORD.",
  "[old]: https://example.com/old",
  "~~~\n```\nThe old code.\n~~~",
];

function treeOf(source) {
  const tree = fromMarkdown(source, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
  return JSON.stringify(tree, (_, node) => (node?.type === "text" ? "text" : node));
}

test.each(BLOCKS)("only the prose of %j is reworded", async (block) => {
  expect(await outputOf(`${block.replaceAll("WORD", "old")}\n`)).toBe(
    `${block.replaceAll("WORD", "new")}\n`,
  );
});

test("any document keeps its tree and its markup, whatever its length and line endings", async () => {
  const documents = fc.array(fc.constantFrom(...BLOCKS), {
    minLength: 1,
    maxLength: 120,
    size: "max",
  });
  const property = fc.asyncProperty(
    documents,
    fc.constantFrom("\n", "\r\n"),
    async (blocks, ending) => {
      const page = `${blocks.join("\n\n")}\n`.replaceAll("\n", ending);
      const source = page.replaceAll("WORD", "old");
      const output = await outputOf(source, "a.mdx");
      expect(output).toBe(page.replaceAll("WORD", "new"));
      // To a parser without MkDocs, an admonition's prose is code.
      if (!source.includes("!!!")) expect(treeOf(output)).toBe(treeOf(source));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test.each([
  ["See *this* and `that`.", "Look at *this* and `that`.", true],
  ["See *this* and `that`.", "See `that` and *this*.", false],
  ["It is _very_ late.", "It is un_very_late.", false],
  ["It was 1999.", "1999. It was then.", false],
])("whether %j keeps its tree as %j is %s", (sentence, paraphrase, kept) => {
  expect(sameTreeGuard(sentence, paraphrase) === undefined).toBe(kept);
});

test.each([
  [`Fine.\n\n${"> ".repeat(40)}Deep.\n`, /line 3: it is nested past the limit/],
  [`Fine.\n\n${"[".repeat(20_000)}\n`, /line 3: its paragraph is past the limit/],
  ["> Long.\n>\n".repeat(20_000), /its list item or quotation is past the limit/],
  ["## intent:greet\n- hello there\n", /line 1: it is Rasa 2 data.*rasa data convert/],
])("a file that cannot be reworded is refused with its line: %#", async (content, message) => {
  await expect(outputOf(content)).rejects.toThrow(message);
});

test("a letter in a text file keeps its frame", async () => {
  const letter = (word) =>
    `Dear old friend,\n\nIt is ${word}.\n\n> Is it old?\n\nBest wishes,\nAda\nthe old firm\n`;
  expect(await outputOf(letter("old"), "a.txt")).toBe(letter("new"));
});
