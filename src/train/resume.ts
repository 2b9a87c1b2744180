import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../errors.js";
import { CHECKPOINT_FILE, type Checkpoint, readCheckpoint } from "./checkpoint.js";
import type { Recipe } from "./recipe.js";
import { holdsRun } from "./run-folder.js";

/** The names of the settings that differ. */
function differences(saved: unknown, given: unknown, path: string): string[] {
  if (isDeepStrictEqual(saved, given)) return [];
  if (!(saved instanceof Object && given instanceof Object)) return [path];
  const [before, after] = [saved, given] as Record<string, unknown>[];
  return Object.keys(before).flatMap((key) =>
    differences(before[key], after[key], path ? `${path}.${key}` : key),
  );
}

/** The checkpoint to go on from, or none for a new run. Refuses to replace or mix up runs. */
export async function checkpointToResume(
  options: { out: string; resume?: boolean; overwrite?: boolean },
  recipe: Recipe,
): Promise<Checkpoint | undefined> {
  const { out, resume, overwrite } = options;
  if (resume && overwrite) throw new InputError("Choose one of --resume and --overwrite.");
  const path = join(out, CHECKPOINT_FILE);
  if (!resume) {
    if (overwrite || !holdsRun(out)) return undefined;
    const resumable = existsSync(path) ? "--resume to go on with it, " : "";
    throw new InputError(
      `${out} already holds a model or a run. ` +
        `Use ${resumable}--overwrite to replace it, or another --out.`,
    );
  }
  if (!existsSync(path))
    throw new InputError(`There is nothing to resume: ${path} does not exist.`);
  const checkpoint = await readCheckpoint(path);
  // These say how the run is carried out, not what it learns, and may suit another machine.
  const free = [
    "name",
    "glove",
    "glove.file",
    "training.precision",
    "training.logEvery",
    "training.checkpointEvery",
  ];
  const changed = differences(checkpoint.recipe, recipe, "").filter((name) => !free.includes(name));
  if (changed.length > 0) {
    throw new InputError(
      `The run in ${out} has other settings: ${changed.join(", ")}. Resume it with its own.`,
    );
  }
  return checkpoint;
}
