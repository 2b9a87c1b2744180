import { diffArrays } from "diff";
import type { Paraphrase } from "../src/apps/browser/client.js";
import { element } from "./dom.js";

const percent = new Intl.NumberFormat("en", { style: "percent" }).format;
const WORD = /([\p{L}\p{N}\p{M}'’]+)/u;

/** The paraphrase, with its words marked where they are new or have moved. */
function highlighted(source: string, text: string): (Node | string)[] {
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

export function resultItem(
  source: string,
  { text, meaning, fluency, change }: Paraphrase,
  say: (message: string) => void,
): HTMLElement {
  const sentence = element("p", {}, ...highlighted(source, text));
  const scores = [
    ...(meaning === null ? [] : [`same meaning ${percent(meaning)}`]),
    ...(fluency === null ? [] : [`reads well ${percent(fluency)}`]),
    `changed ${percent(change)}`,
  ];
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      say("Copied.");
    } catch {
      // The Clipboard API is unavailable outside a secure context.
      getSelection()?.selectAllChildren(sentence);
      say("The text is selected. Press Ctrl+C to copy it.");
    }
  };
  return element(
    "li",
    {},
    sentence,
    element("p", { className: "quiet" }, scores.join(" · ")),
    element("button", { type: "button", ariaLabel: `Copy: ${text}`, onclick: copy }, "Copy"),
  );
}
