// Extra targets for some losses: syntax labels or content words.
import type { Pair } from "../datasets/batches.js";
import { InputError, type Notify } from "../errors.js";
import { extras } from "../io/extras.js";
import { linesOf, readText } from "../io/files.js";
import { architectureNamed } from "../models/architectures.js";
import { contentWords } from "../text/english.js";
import { plainForm } from "../text/words.js";
import { labelIds, linearise } from "../tokenizer/syntax.js";
import type { Tokenizer } from "../tokenizer/tokenizer.js";
import type { Recipe } from "./recipe.js";

type Annotate = (target: number[]) => number[];
type Tagger = { tagSentence(text: string): { pos: string }[] };

/** Maps each tree's words, in plain form, to its labels. */
async function readTrees(path: string): Promise<Map<string, string[]>> {
  const trees = new Map<string, string[]>();
  for (const [index, line] of linesOf(await readText(path)).entries()) {
    if (line.trim() === "") continue;
    const tree = linearise(line);
    if (!tree)
      throw new InputError(
        `${path}, line ${index + 1}: expected one whole tree, such as (S (VP (VB Go))).`,
      );
    trees.set(plainForm(tree.words.join(" ")), tree.labels);
  }
  return trees;
}

async function syntaxOf(
  tokenizer: Tokenizer,
  path: string | null,
  notify: Notify,
): Promise<Annotate> {
  const trees = path === null ? undefined : await readTrees(path);
  const tagger: Tagger = extras(notify)("wink-pos-tagger")();
  let warned = false;
  return (target) => {
    const text = tokenizer.decode(target);
    const tree = trees?.get(plainForm(text));
    if (!tree && !warned) {
      const cause = trees
        ? `${path} lacks the trees of some sentences, such as "${text}"`
        : "No --set trees=FILE is given";
      notify(`${cause}, so English parts of speech stand in for trees.`);
      warned = true;
    }
    return labelIds(tree ?? tagger.tagSentence(text).map(({ pos }) => pos));
  };
}

/** Gives a pair the annotation that the recipe's architecture asks for, if it asks for one. */
export async function annotatorFor(
  recipe: Recipe,
  tokenizer: Tokenizer,
  notify: Notify,
): Promise<(pair: Pair) => Pair> {
  const kind = architectureNamed(recipe.architecture).annotation;
  if (!kind) return (pair) => pair;
  const content: Annotate = (target) =>
    [...new Set(target)].filter((token) => contentWords(tokenizer.decode([token])).length > 0);
  const annotate = kind === "content" ? content : await syntaxOf(tokenizer, recipe.trees, notify);
  const known = new WeakMap<number[], number[]>();
  return (pair) => {
    const annotation = known.get(pair.target) ?? annotate(pair.target);
    known.set(pair.target, annotation);
    return { ...pair, annotation };
  };
}
