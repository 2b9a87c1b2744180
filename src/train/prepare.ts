import { createHash } from "node:crypto";
import { basename } from "node:path";
import { Random } from "../backend/random.js";
import { countPairs, type EncodedGroup } from "../datasets/batches.js";
import type { Group } from "../datasets/corpus.js";
import { readCorpora, readCorpus } from "../datasets/read.js";
import { seenShare } from "../datasets/statistics.js";
import { InputError, type Notify } from "../errors.js";
import { architectureNamed } from "../models/architectures.js";
import type { Manifest } from "../models/manifest.js";
import { changeBetween } from "../text/change.js";
import { languageOf } from "../text/language.js";
import type { Tokenizer } from "../tokenizer/tokenizer.js";
import type { Recipe } from "./recipe.js";

/** How many rows are sampled to detect the language. */
const LANGUAGE_SAMPLE = 200;

export interface TrainingCorpus {
  training: Group[];
  validation: Group[];
  hash: string;
  language: string;
  credits: Manifest["training"]["data"];
}

function hashOf(styled: boolean, ...sets: Group[][]): string {
  const hash = createHash("sha256");
  for (const groups of sets) {
    for (const { sentences, different, fluent = "", style = "" } of groups)
      hash.update(
        JSON.stringify(sentences) + (different ? "0" : "") + fluent + (styled ? style : ""),
      );
    hash.update("\n");
  }
  return hash.digest("hex");
}

/** Tokenises groups. Drops sentences over `longest` tokens: cut ones would teach truncation. */
export function encodeGroups(
  groups: Group[],
  tokenizer: Tokenizer,
  longest: number,
  subject: string,
  notify: Notify,
): EncodedGroup[] {
  const encode = tokenizer.bulkEncoder();
  const all = groups.map(({ sentences }) => sentences.map(encode));
  const kept = all
    .map((group) => group.filter((tokens) => tokens.length <= longest))
    .filter((group) => group.length >= 2);
  const remedy = `longer than ${longest} tokens; raise longestInput to keep them`;
  if (kept.length === 0)
    throw new InputError(`Every row of the ${subject} data has sentences ${remedy}.`);
  const tooLong = all.flat().filter((tokens) => tokens.length > longest).length;
  if (tooLong > 0) {
    notify(
      `Left out ${tooLong} ${subject} sentences, ` +
        `and with them ${all.length - kept.length} rows: they are ${remedy}.`,
    );
  }
  return kept;
}

function withoutNearCopies(groups: Group[], leastChange: number, notify: Notify): Group[] {
  if (leastChange === 0) return groups;
  const kept = groups
    .map(({ sentences: [source, ...targets], ...rest }) => ({
      ...rest,
      sentences: [
        source,
        ...targets.filter((target) => changeBetween(source, target) >= leastChange),
      ],
    }))
    .filter(({ sentences }) => sentences.length >= 2);
  const remedy = "set training.leastChange=0 to keep them";
  const cause = `change less than ${leastChange} of their source; ${remedy}`;
  if (kept.length === 0) throw new InputError(`All the training pairs ${cause}.`);
  const dropped =
    countPairs(groups.map(({ sentences }) => sentences)) -
    countPairs(kept.map(({ sentences }) => sentences));
  if (dropped > 0) notify(`Left out ${dropped} training pairs that ${cause}.`);
  return kept;
}

export async function readData(
  trainPaths: string[],
  validPath: string,
  recipe: Recipe,
  notify: Notify,
): Promise<TrainingCorpus> {
  const { leastChange, validationRows } = recipe.training;
  const labelled = recipe.task === "judge";
  const training = withoutNearCopies(
    await readCorpora(trainPaths, notify, { labelled }),
    leastChange,
    notify,
  );
  const held = await readCorpus(validPath, notify, { labelled });
  // Labelled rows come sorted by label.
  const validation = (labelled ? new Random("validation").shuffled(held) : held).slice(
    0,
    validationRows,
  );
  const seen = seenShare(training, validation);
  if (seen > 0) {
    notify(
      `Warning: ${(100 * seen).toFixed(1)}% of the validation sentences are also trained on, ` +
        "which flatters its scores.",
    );
  }
  const sample = new Random("language").shuffled(training).slice(0, LANGUAGE_SAMPLE);
  return {
    training,
    validation,
    hash: hashOf(
      Boolean(architectureNamed(recipe.architecture).packsTargets),
      training,
      validation,
    ),
    language: recipe.language ?? (await languageOf(sample.map(({ sentences }) => sentences[0]))),
    credits:
      recipe.data ?? trainPaths.map((path) => ({ name: basename(path), licence: "not stated" })),
  };
}
