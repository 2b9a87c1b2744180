/** A line break inside a sentence, with the indentation and ">" marks that follow it. */
const LINE_BREAK = /(?<![ \t])[ \t]*(?:\r\n?|\n)[ \t>]*/g;

export function unwrapped(text: string): string {
  return text.replace(LINE_BREAK, " ");
}

/**
 * Wraps `line` like `original`: the same line breaks, at about the same relative offsets.
 * A line must begin with a letter, since Markdown reads a leading mark or number as layout.
 */
export function wrappedLike(original: string, line: string): string {
  let spaces = Array.from(line.matchAll(/ (?=\p{L})/gu), ({ index }) => index);
  let start = 0;
  let wrapped = "";
  for (const { 0: lineBreak, index } of original.matchAll(LINE_BREAK)) {
    const aim = (index / original.length) * line.length;
    const [space] = spaces.toSorted((a, b) => Math.abs(a - aim) - Math.abs(b - aim));
    if (space === undefined) break;
    wrapped += line.slice(start, space) + lineBreak;
    start = space + 1;
    spaces = spaces.filter((other) => other > space);
  }
  return wrapped + line.slice(start);
}
