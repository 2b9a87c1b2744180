import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";

/** What `otherwords assets` writes beside a user's bundle. It is laid out as the package is. */
export const ASSETS_FOLDER = "otherwords-assets";
/** A copy of `onnxruntime-node`, made at install or among the assets. */
export const KEPT_RUNTIME = "runtime";
export const WASM_FILES = { mjs: "dist/runtime.mjs", wasm: "dist/web/runtime.wasm" };

const HERE = fileURLToPath(new URL(".", import.meta.url));
const ROOT = existsSync(join(HERE, ASSETS_FOLDER))
  ? join(HERE, ASSETS_FOLDER)
  : join(HERE, "../..");

/** A file or folder that ships in the package. */
export function packagePath(...parts: string[]): string {
  return join(ROOT, ...parts);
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
