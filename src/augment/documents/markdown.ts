import type { Nodes, Paragraph } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { frontmatterFromMarkdown } from "mdast-util-frontmatter";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { frontmatter } from "micromark-extension-frontmatter";
import { gfm } from "micromark-extension-gfm";
import { type Document, verbatim } from "./document.js";
import { readWhole } from "./whole-file.js";

/** Backslash escapes and $formulas$, which the parser leaves inside plain text. */
const ESCAPES_AND_MATH =
  /\$\$[^$]+\$\$|\$[^\s$\d](?:[^$\n]*[^\s$])?\$|[\p{L}\p{N}]*\\[!-/:-@[-`{-~][\p{L}\p{N}]*/gu;

function paragraphsIn(node: Nodes): Paragraph[] {
  if (node.type === "paragraph") return [node];
  return "children" in node ? node.children.flatMap(paragraphsIn) : [];
}

function rangeOf({ position }: Nodes): [number, number] {
  return [position?.start.offset ?? 0, position?.end.offset ?? 0];
}

/** Rewords paragraphs, also in lists and quotes. Headings stay, since links depend on them. */
export async function openMarkdown(path: string): Promise<Document> {
  const { mark, source } = await readWhole(path);
  const tree = fromMarkdown(source, {
    extensions: [gfm(), frontmatter(["yaml", "toml"])],
    mdastExtensions: [gfmFromMarkdown(), frontmatterFromMarkdown(["yaml", "toml"])],
  });
  const paragraphs = paragraphsIn(tree);
  return {
    kind: "markdown",
    intents: [],
    *blocks() {
      yield verbatim(mark);
      let done = 0;
      for (const paragraph of paragraphs) {
        const [start, end] = rangeOf(paragraph);
        const text = source.slice(start, end);
        const markup = paragraph.children.filter(({ type }) => type !== "text" && type !== "break");
        const keep = [
          ...markup.map((node) => source.slice(...rangeOf(node))),
          ...(text.match(ESCAPES_AND_MATH) ?? []),
        ];
        const before = source.slice(done, start);
        yield {
          example: { line: paragraph.position?.start.line ?? 1, text, keep: keep.filter(Boolean) },
          write: ([reworded = text]) => before + reworded,
        };
        done = end;
      }
      yield verbatim(source.slice(done));
    },
  };
}
