import { diffArrays } from "diff";
import { element } from "./dom.js";

const WORD = /([\p{L}\p{N}\p{M}'’]+)/u;

/** The paraphrase, with its words marked where they are new or have moved. */
export function marked(source: string, text: string): (Node | string)[] {
  // Splitting on a capture group leaves the words at the odd indices.
  const wordsOf = (whole: string): string[] =>
    whole
      .toLowerCase()
      .split(WORD)
      .filter((_, index) => index % 2 === 1);
  const added = diffArrays(wordsOf(source), wordsOf(text))
    .filter(({ removed }) => !removed)
    .flatMap((run) => run.value.map(() => run.added));
  return text.split(WORD).map((piece, index) => {
    const changed =
      index % 2 === 1 ? added[(index - 1) / 2] : added[index / 2 - 1] && added[index / 2];
    return changed ? element("mark", {}, piece) : piece;
  });
}
