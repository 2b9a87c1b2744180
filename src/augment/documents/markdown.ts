import { faultAt } from "../../io/lines.js";
import { INDENTING_MARKER } from "../../text/layout.js";
import { type Block, type Document, type ReadOptions, verbatim } from "./document.js";
import { paragraphsOf, sameTreeGuard } from "./markdown-tree.js";
import { type FileLine, scannedLines } from "./scanned-lines.js";

// The parser takes hundreds of times its input in memory, and time quadratic in nesting and in a
// paragraph's brackets. So it gets a few top-level blocks at a time, within these limits.
const CHUNK_CHARACTERS = 2000;
const LONGEST_BLOCK = 100_000;
const LONGEST_PARAGRAPH = 10_000;
const DEEPEST_NESTING = 30;

const TOO_DEEP = new RegExp(
  String.raw`^(?:[ \t]*(?:>|[-*+] |\d{1,9}[.)] )){${DEEPEST_NESTING + 1}}`,
);
const LIST_ITEM = /^(?:[-*+]|\d{1,9}[.)]) /;
const RASA_SECTION = /^## ?(?:intent|synonym|regex|lookup):\S/;

const whole = ({ text, ending }: FileLine): string => text + ending;

/** The parser knows no MkDocs. To it, the indented content of an admonition is that of a list item. */
function forParser({ text, ending, start, end, kind }: FileLine): string {
  if (kind !== "layout" || !INDENTING_MARKER.test(text.slice(start, end))) return text + ending;
  return `${text.slice(0, start)}-   #`.padEnd(text.length) + ending;
}

/** What the parser takes for a paragraph, and the line scanner for prose, may be reworded. */
function* blocksOf(lines: FileLine[]): Generator<Block> {
  const source = lines.map(whole).join("");
  let offset = 0;
  const placed = lines.map((line) => {
    offset += whole(line).length;
    return { ...line, offset: offset - whole(line).length };
  });
  const hasProse = lines.some(({ kind }) => kind === "prose");
  let [done, at] = [0, 0];
  for (const paragraph of hasProse ? paragraphsOf(lines.map(forParser).join("")) : []) {
    const runs: (typeof placed)[] = [[]];
    for (; at < placed.length && placed[at].offset < paragraph.end; at++) {
      const line = placed[at];
      if (line.kind === "prose" && line.offset + line.end > paragraph.start)
        runs.at(-1)?.push(line);
      else runs.push([]);
    }
    for (const run of runs.filter(({ length }) => length > 0)) {
      const [first, last] = [run[0], run[run.length - 1]];
      const start = Math.max(paragraph.start, first.offset + first.start);
      const end = Math.min(paragraph.end, last.offset + last.end);
      const markup = paragraph.markup.filter((node) => node.start < end && node.end > start);
      if (markup.some((node) => node.start < start || node.end > end)) continue;
      const keep = [...new Set(markup.map((node) => source.slice(node.start, node.end)))];
      const [before, text] = [source.slice(done, start), source.slice(start, end)];
      yield {
        example: { line: first.number, text, keep: keep.filter(Boolean), guard: sameTreeGuard },
        write: ([reworded = text]) => before + reworded,
      };
      done = end;
    }
  }
  yield verbatim(source.slice(done));
}

function check(path: string, line: FileLine, sizes: { block: number; paragraph: number }): void {
  const fault = (cause: string): Error => faultAt(path, line.number, cause);
  if (!line.inRawBlock && RASA_SECTION.test(line.text))
    throw fault('it is Rasa 2 data in Markdown; convert it with "rasa data convert nlu -f yaml"');
  if (
    !line.inRawBlock &&
    line.end > line.start &&
    TOO_DEEP.test(line.text) &&
    line.kind !== "layout"
  )
    throw fault(`it is nested past the limit of ${DEEPEST_NESTING} levels`);
  if (sizes.paragraph > LONGEST_PARAGRAPH)
    throw fault(`its paragraph is past the limit of ${LONGEST_PARAGRAPH} characters`);
  if (sizes.block > LONGEST_BLOCK)
    throw fault(`its list item or quotation is past the limit of ${LONGEST_BLOCK} characters`);
}

/** Rewords paragraphs, also in lists and quotes. Headings stay, since links depend on them. */
export function openMarkdown(path: string, options: ReadOptions): Document {
  return {
    kind: "markdown",
    intents: [],
    async *blocks() {
      let chunk: FileLine[] = [];
      const sizes = { block: 0, paragraph: 0 };
      /** Whether the lines are those of a top-level block that has no prose, and needs no parsing. */
      let skipping = false;
      let afterBlank = true;
      for await (const line of scannedLines(path, true, options)) {
        if (line.mark) yield verbatim(line.mark);
        const topLevel =
          !line.inRawBlock && /^\S/.test(line.text) && (afterBlank || LIST_ITEM.test(line.text));
        const opensRaw = line.opensRawBlock && !line.inRawBlock && line.start === 0;
        skipping = opensRaw || (skipping && line.inRawBlock);
        if (skipping || (topLevel && sizes.block >= CHUNK_CHARACTERS)) {
          if (chunk.length > 0) yield* blocksOf(chunk);
          [chunk, sizes.block] = [[], 0];
        }
        afterBlank = line.text.trim() === "";
        if (skipping) {
          yield verbatim(whole(line));
          sizes.paragraph = 0;
          continue;
        }
        const opensParagraph =
          line.start === line.end ||
          line.inRawBlock ||
          /[^\s>]/.test(line.text.slice(0, line.start));
        sizes.paragraph = (opensParagraph ? 0 : sizes.paragraph) + line.end - line.start;
        sizes.block += whole(line).length;
        check(path, line, sizes);
        chunk.push(line);
      }
      yield* blocksOf(chunk);
    },
  };
}
