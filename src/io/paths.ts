import { join } from "node:path";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";

/** A file or folder that ships in the package. */
export function packagePath(...parts: string[]): string {
  return join(fileURLToPath(new URL("../..", import.meta.url)), ...parts);
}

/** A path in the user's cache, which holds libtorch, the built addon and downloaded models. */
export function cachePath(...parts: string[]): string {
  return join(
    process.env.OTHERWORDS_CACHE || envPaths("otherwords", { suffix: "" }).cache,
    ...parts,
  );
}

/** The name of a Hugging Face model, as opposed to a path. */
export const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
