import type { Nodes, Paragraph } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import type { Notice } from "../../paraphrase/result.js";
import type { Range } from "../../text/templates.js";
import { unwrapped } from "../../text/wrapping.js";

const OPTIONS = { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] };
const CHANGES_MARKUP = { reason: "protected", message: "it changes or moves Markdown's markup" };

function rangeOf({ position }: Nodes): Range {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

function paragraphsIn(node: Nodes): Paragraph[] {
  if (node.type === "paragraph") return [node];
  return "children" in node ? node.children.flatMap(paragraphsIn) : [];
}

/** The paragraphs of a text, those in lists and quotations too, each with its inline markup. */
export function paragraphsOf(source: string): (Range & { markup: Range[] })[] {
  return paragraphsIn(fromMarkdown(source, OPTIONS)).map((paragraph) => ({
    ...rangeOf(paragraph),
    markup: paragraph.children
      .filter(({ type }) => type !== "text" && type !== "break")
      .map(rangeOf),
  }));
}

function shapeOf(sentence: string): string {
  const line = unwrapped(sentence);
  const shapes = paragraphsOf(line).map(({ start, markup }) => [
    start,
    markup.map((node) => line.slice(node.start, node.end)),
  ]);
  return JSON.stringify(shapes);
}

/** Refuses a rewording that would parse to another tree than its sentence, but for its text. */
export function sameTreeGuard(sentence: string, paraphrase: string): Notice | undefined {
  return shapeOf(sentence) === shapeOf(paraphrase) ? undefined : CHANGES_MARKUP;
}
