// A table file: the systems of one comparison, their data, and their published figures.
import { z } from "zod";
import { InputError, parseStrictly } from "../../errors.js";
import { readText } from "../../io/files.js";
import { parseYaml } from "../../train/recipe.js";
import { BASELINE_NAMES } from "../baselines.js";

const name = z.string().regex(/^[\w][\w.-]*$/, "expected letters, digits and dashes");
const changes = z.record(z.string(), z.unknown()).default({});
/** A path within the data folder, or the name of an entry of `regrouped`. */
const corpus = z.string();

const row = z
  .strictObject({
    /** Names the row's result file. */
    name,
    recipe: z.string().optional(),
    baseline: z.enum(BASELINE_NAMES).optional(),
    set: changes,
    search: z.int().positive().optional(),
    consensus: z.int().positive().optional(),
    decoder: z.enum(["greedy", "beam", "sample"]).optional(),
    train: corpus.optional(),
    valid: corpus.optional(),
    /** Replaces the table's test files. */
    test: corpus.optional(),
    published: z.record(z.string(), z.number()).optional(),
  })
  .refine(({ recipe, baseline }) => !(recipe && baseline), "name a recipe or a baseline, not both");
export type Row = z.infer<typeof row>;

const table = z.strictObject({
  train: corpus,
  valid: corpus,
  /** Maps a results folder to its test file. The published figures belong to the first. */
  tests: z.record(name, corpus),
  /** Corpora that `regroup` makes first. */
  regrouped: z
    .record(name, z.strictObject({ file: corpus, keepShare: z.number().gt(0).max(1) }))
    .default({}),
  /** Changes to every recipe, unless the published sizes are asked for. */
  set: changes,
  /** Multiplies the width of every layer, unless the published sizes are asked for. */
  widthFactor: z.number().positive().default(1),
  /** The scores that a report shows. */
  columns: z.array(z.string()).default(["bleu4", "bleuOri", "ibleu", "distinct"]),
  cosine: z.boolean().default(true),
  rows: z.array(row).min(1),
});
export type Table = z.infer<typeof table>;

export async function readTable(path: string): Promise<Table> {
  const found = parseStrictly(table, parseYaml(await readText(path), path), path);
  const names = found.rows.map((row) => row.name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new InputError(`${path}: two rows are named "${repeated}".`);
  return found;
}

/** The file of a row's result, within its folder. */
export function resultFile({ name }: Row, seed: number): string {
  return seed === 0 ? `${name}.json` : `${name}.seed-${seed}.json`;
}
