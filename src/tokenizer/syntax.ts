// A sentence's syntax as a label sequence: its Penn Treebank tree without the words.
import { MARKERS, UNKNOWN } from "./tokens.js";

const PHRASES =
  "S SBAR SBARQ SINV SQ ADJP ADVP CONJP FRAG INTJ LST NAC NP NX PP PRN PRT QP RRC UCP VP " +
  "WHADJP WHADVP WHNP WHPP X";
const TAGS =
  "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO " +
  "UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : $ # `` '' -LRB- -RRB-";

/** A label's index is its id. The order is part of the model format. */
export const SYNTAX_LABELS: string[] = [
  ...MARKERS,
  ...TAGS.split(" "),
  ...PHRASES.split(" ").flatMap((phrase) => [phrase, `/${phrase}`]),
];

export function labelIds(labels: string[]): number[] {
  return labels.map((label) =>
    SYNTAX_LABELS.includes(label) ? SYNTAX_LABELS.indexOf(label) : UNKNOWN,
  );
}

/** The labels and words of a bracketed tree, or nothing if it is none. */
export function linearise(tree: string): { labels: string[]; words: string[] } | undefined {
  const [labels, words, open]: string[][] = [[], [], []];
  const parts = /\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|(\S)/g;
  for (const [, tag, word, phrase, stray] of tree.matchAll(parts)) {
    if (stray || (phrase === undefined && open.length === 0)) return undefined;
    if (tag) {
      labels.push(tag);
      if (!/^-[A-Z]+-$/.test(word)) words.push(word);
    } else if (phrase !== undefined) {
      open.push(phrase.replace(/[-=].*/, ""));
      labels.push(open[open.length - 1]);
    } else {
      labels.push(`/${open.pop()}`);
    }
  }
  if (open.length > 0 || words.length === 0) return undefined;
  return { labels: labels.filter((label) => !/^\/?(ROOT|TOP|)$/.test(label)), words };
}
