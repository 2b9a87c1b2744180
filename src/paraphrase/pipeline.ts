import type { Candidate } from "../decode/generator.js";
import { InputError } from "../errors.js";
import type { OpenModel } from "../store/open.js";
import { changeBetween } from "../text/change.js";
import { plainForm } from "../text/words.js";
import { LONGEST_TEXT, type ParaphraseSettings } from "./options.js";
import type { Notice, Paraphrase, ParaphraseResult } from "./result.js";
import { explainShortfall, type JudgedCandidate, select } from "./select.js";

/** Latents drawn for each paraphrase asked for, since many draws give the same text. */
const DRAWS_PER_RESULT = 6;

export function checkText(text: unknown): void {
  if (typeof text !== "string") throw new InputError(`The text to paraphrase must be a string, not ${typeof text}.`);
  if (text.length > LONGEST_TEXT) {
    throw new InputError(`The text has ${text.length} characters, and the limit is ${LONGEST_TEXT}.`);
  }
}

function decline(text: string, { generator }: OpenModel): Notice | undefined {
  if (plainForm(text) === "") return { reason: "no-words", message: "The input has no words." };
  if (generator.fits(text)) return undefined;
  const limit = generator.limits.longestInput;
  return { reason: "too-long", message: `The input is longer than the ${limit} tokens that this model reads.` };
}

function published({ text, meaning, change }: Paraphrase): Paraphrase {
  const rounded = (value: number): number => Number(value.toFixed(3));
  return { text, meaning: meaning === null ? null : rounded(meaning), change: rounded(change) };
}

async function judged(
  source: string,
  candidates: Candidate[],
  { generator, manifest }: OpenModel,
): Promise<JudgedCandidate[]> {
  const texts = [...new Set(candidates.map(({ text }) => text))];
  const meanings = manifest.meaningThreshold !== null ? await generator.judge(texts.map((text) => [source, text])) : [];
  return candidates.map((candidate) => ({
    ...candidate,
    meaning: meanings[texts.indexOf(candidate.text)] ?? null,
    change: changeBetween(source, candidate.text),
  }));
}

/** Draws, checks and ranks for a batch of texts. No text's result depends on the others. */
export async function paraphraseBatch(
  model: OpenModel,
  sources: string[],
  { count, raw, explain, ...search }: ParaphraseSettings,
): Promise<ParaphraseResult[]> {
  const { generator, manifest } = model;
  const inputs = sources.map((source) => {
    const text = source
      .toWellFormed()
      .normalize("NFC")
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim();
    return { source, text, declined: decline(text, model) };
  });
  const texts = [...new Set(inputs.filter(({ declined }) => !declined).map(({ text }) => text))];
  const decoder = search.decoder ?? (generator.network.noiseWidth > 0 ? "greedy" : "sample");
  const drawn = await generator.draw(texts, raw ? count : count * DRAWS_PER_RESULT, { ...search, decoder });

  const results: ParaphraseResult[] = [];
  for (const { source, text, declined } of inputs) {
    const draws = declined ? [] : drawn[texts.indexOf(text)];
    const candidates = await judged(text, raw ? draws.map(([best]) => best) : draws.flat(), model);
    const selection = raw
      ? { chosen: candidates, rejected: [] }
      : select(text, candidates, count, manifest.meaningThreshold);
    const rejected = selection.rejected.map(({ reason, message, ...rest }) => ({
      ...published(rest),
      reason,
      message,
    }));
    results.push({
      source,
      paraphrases: selection.chosen.map(published),
      shortfall: declined ?? explainShortfall(selection, count),
      warnings: [],
      ...(explain && { rejected }),
    });
  }
  return results;
}
