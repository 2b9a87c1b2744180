// Training rows for a model with controls. A source is encoded once for all of its targets.
import { groupsOf } from "../backend/buckets.js";
import type { Random } from "../backend/random.js";
import type { Pair } from "../datasets/batches.js";
import type { Group } from "../datasets/corpus.js";
import { InputError, type Notify } from "../errors.js";
import { type Control, controlIds } from "../models/controls.js";
import { changeBetween } from "../text/change.js";
import { FUNCTION_WORDS } from "../text/english.js";
import { findSpans, occurrences, replaceSpans, type Span } from "../text/spans.js";
import { isReadable, shownVerbatim } from "../text/verbatim.js";
import type { Tokenizer } from "../tokenizer/tokenizer.js";
import { END } from "../tokenizer/tokens.js";
import type { Recipe } from "./recipe.js";
import { maskGroup } from "./sentinel-masking.js";

const MOST_TARGETS_IN_ROW = 5;
/** The share of sources in which an ordinary word or phrase is frozen. */
const FROZEN_SHARE = 0.15;
/** The share of targets that are not told their change, so that the model can also choose it. */
const FREE_CHANGE_SHARE = 0.15;
const CURLY_APOSTROPHE = /(?<=\p{L})’/gu;

type Target = Control & { text: string };
interface Row {
  source: string;
  targets: Target[];
}

export interface PackingContext {
  tokenizer: Tokenizer;
  recipe: Recipe;
  english: boolean;
  random: Random;
}

function rowsOf(groups: Group[], { recipe, random }: PackingContext): Row[] {
  const pairs = groups.flatMap(({ sentences, style }) => {
    const texts = sentences.map((text) => text.replace(CURLY_APOSTROPHE, "'"));
    // A style describes the targets, so a group that has one keeps its direction.
    const turns = recipe.training.direction === "random" && !style;
    const [source] = texts.splice(turns ? random.below(texts.length) : 0, 1);
    return texts.map((text) => ({ source, text, style }));
  });
  return groupsOf(pairs, ({ source }) => source).flatMap((alike) => {
    const { source } = alike[0];
    const targets = alike.map(({ text, style }) => ({
      text,
      style,
      change: random.uniform() < FREE_CHANGE_SHARE ? undefined : changeBetween(source, text),
    }));
    const parts = groupsOf([...targets.entries()], ([at]) => Math.floor(at / MOST_TARGETS_IN_ROW));
    return parts.map((part) => ({ source, targets: part.map(([, target]) => target) }));
  });
}

function keeps(source: string, { text }: Target, phrase: string): boolean {
  return occurrences(text, phrase).length === occurrences(source, phrase).length;
}

/** Freezes a phrase that only some targets keep. The other targets get a row without it. */
function withFrozenPhrase({ source, targets }: Row, random: Random): (Row & { keep: string[] })[] {
  const whole = [{ source, targets, keep: [] }];
  if (random.uniform() >= FROZEN_SHARE) return whole;
  const words = source.match(/[\p{L}']+/gu) ?? [];
  const phrases = words.flatMap((word, at) => [
    ...(FUNCTION_WORDS.has(word.toLowerCase()) && random.uniform() < 0.8 ? [] : [word]),
    ...(random.uniform() < 0.25 ? [words.slice(at, at + 2 + random.below(2)).join(" ")] : []),
  ]);
  for (const phrase of random.shuffled(phrases)) {
    const keeping = targets.filter((target) => keeps(source, target, phrase));
    const others = targets.filter((target) => !keeping.includes(target));
    if (keeping.length > 0 && others.length > 0)
      return [
        { source, targets: keeping, keep: [phrase] },
        { source, targets: others, keep: [] },
      ];
  }
  return whole;
}

/** The source, then the targets, as a model with verbatim input sees them. */
function verbatimTexts(
  { source, targets, keep }: Row & { keep: string[] },
  { tokenizer, recipe, english, random }: PackingContext,
): string[] {
  const spans = findSpans(source, { english, keep }).filter(({ text }) =>
    targets.every((target) => keeps(source, target, text)),
  );
  // In random order, so that the last sentinel is learned as well as the first.
  const unused = random.shuffled(tokenizer.sentinels);
  const sentinels = new Map<string, string>();
  for (const span of spans) {
    const hidden = !isReadable(span, tokenizer) || random.uniform() < recipe.training.sentinelRate;
    const sentinel = hidden && !sentinels.has(span.text) && unused.pop();
    if (sentinel) sentinels.set(span.text, sentinel);
  }
  const shown = (span: Span): string => sentinels.get(span.text) ?? shownVerbatim(span);
  const longestFirst = [...sentinels].sort(([a], [b]) => b.length - a.length);
  const masked = ({ text }: Target): string =>
    longestFirst.reduce(
      (partly, [span, sentinel]) => replaceSpans(partly, occurrences(partly, span), () => sentinel),
      text,
    );
  return [replaceSpans(source, spans, shown), ...targets.map(masked)];
}

function maskedTexts({ source, targets }: Row, context: PackingContext): string[] {
  const { tokenizer, recipe, english, random } = context;
  const sentences = [source, ...targets.map(({ text }) => text)];
  const wordRate = recipe.training.sentinelRate;
  return maskGroup({ sentences }, { sentinels: tokenizer.sentinels, wordRate, english }, random)
    .sentences;
}

/** Joins targets with end markers. Each takes one decoder input more than it has tokens. */
export function packed(
  source: number[],
  targets: (Control & { ids: number[] })[],
  styles: string[],
): Pair {
  const steps = targets.flatMap(({ ids, ...control }) =>
    [...ids, END].map((token, position) => ({ token, position, ...controlIds(control, styles) })),
  );
  return {
    source,
    target: steps.slice(0, -1).map(({ token }) => token),
    packing: {
      positions: steps.map(({ position }) => position),
      style: steps.map(({ style }) => style),
      change: steps.map(({ change }) => change),
    },
  };
}

/** `subject` names the data in messages. */
export function packedRows(
  groups: Group[],
  context: PackingContext,
  subject: string,
  notify: Notify,
): Pair[] {
  const { tokenizer, recipe, random } = context;
  const styles = recipe.model.styles as string[];
  const unknown = groups.find(({ style }) => style && !styles.includes(style));
  if (unknown) {
    throw new InputError(
      `The ${subject} data has the style "${unknown.style}", ` +
        `and model.styles has ${styles.join(", ") || "none"}.`,
    );
  }
  const verbatim = recipe.input === "verbatim";
  const rows = rowsOf(groups, context).flatMap((row) =>
    verbatim ? withFrozenPhrase(row, random) : { ...row, keep: [] },
  );
  const encode = tokenizer.bulkEncoder();
  let tooLong = 0;
  const kept = rows.flatMap((row) => {
    const [source, ...encoded] = (verbatim ? verbatimTexts : maskedTexts)(row, context).map(encode);
    const targets = row.targets
      .map((target, at) => ({ ...target, ids: encoded[at] }))
      .filter(
        ({ ids }) => source.length <= recipe.longestInput && ids.length < recipe.longestOutput,
      );
    tooLong += row.targets.length - targets.length;
    return targets.length > 0 ? packed(source, targets, styles) : [];
  });
  const cause = "longer than longestInput or longestOutput; raise those to keep them";
  if (kept.length === 0) throw new InputError(`All the ${subject} pairs are ${cause}.`);
  if (tooLong > 0) notify(`Left out ${tooLong} ${subject} pairs: they are ${cause}.`);
  return kept;
}

/** Batches of rows with like lengths, in random order. The targets are most of a row's work. */
export function packedBatches(rows: Pair[], size: number, random: Random): Pair[][] {
  const band = ({ target }: Pair): number => Math.round(12 * Math.log(1 + target.length));
  const sorted = random
    .shuffled(rows)
    .sort((a, b) => band(a) - band(b) || (a.source.length - b.source.length) * (-1) ** band(a));
  const batches = groupsOf([...sorted.entries()], ([at]) => Math.floor(at / size));
  return random.shuffled(batches.map((batch) => batch.map(([, row]) => row)));
}
