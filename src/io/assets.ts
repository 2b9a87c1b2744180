// The files that the package reads as it runs, for places where npm has not laid them out.
import { copyFile, mkdir, readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { InputError } from "../errors.js";
import { MODEL_FILES } from "./folder.js";
import { ASSETS_FOLDER, KEPT_RUNTIME, packagePath, WASM_FILES } from "./paths.js";
import { nativeRuntimeEntry } from "./runtime.js";
import { withOutputs } from "./write.js";

/** Maps a path in the copy to the file that it is made from. */
type Files = Map<string, string>;

export const THIS_PLATFORM = `${process.platform}-${process.arch}`;
const GPU_LIBRARY = /providers_|DirectML|dxcompiler|dxil/;

async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)));
}

/** The folder of a package whose entry lies under its `dist`. */
function folderOf(entry: string): string {
  return entry.slice(0, entry.lastIndexOf("dist"));
}

/** The part of `onnxruntime-node` that one platform needs on a CPU, as a package by itself. */
export async function runtimeFiles(platform: string): Promise<Files> {
  const native = folderOf(nativeRuntimeEntry());
  const common = folderOf(createRequire(native).resolve("onnxruntime-common"));
  const isCode = (file: string): boolean => /^(package\.json|dist.*\.js(on)?)$/.test(file);
  const own = await filesIn(native);
  const binaries = own.filter(
    (file) => dirname(file).endsWith(join("/", ...platform.split("-"))) && !GPU_LIBRARY.test(file),
  );
  if (binaries.length === 0)
    throw new InputError(`The installed onnxruntime-node has no build for ${platform}.`);
  const under = (place: string, from: string, files: string[]): [string, string][] =>
    files.map((file) => [join(KEPT_RUNTIME, place, file), join(from, file)]);
  return new Map([
    ...under("", native, [...own.filter(isCode), ...binaries]),
    ...under("node_modules/onnxruntime-common", common, (await filesIn(common)).filter(isCode)),
  ]);
}

export async function place(
  files: Files,
  folder: string,
  put: (from: string, to: string) => Promise<void>,
): Promise<void> {
  for (const [path, source] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await put(source, join(folder, path));
  }
}

/** Writes the models and the engine beside a bundle of a program that uses the library. */
export async function writeAssets(options: {
  out: string;
  platform: string;
  overwrite?: boolean;
}): Promise<void> {
  const models = ["model", "judge"].flatMap((name) => MODEL_FILES.map((file) => join(name, file)));
  const own = ["package.json", "dist/NOTICES.txt", ...Object.values(WASM_FILES), ...models];
  const files: Files = new Map([
    ...own.map((path): [string, string] => [path, packagePath(path)]),
    ...(await runtimeFiles(options.platform)),
  ]);
  const folder = join(options.out, ASSETS_FOLDER);
  const outputs = [...files.keys()].map((path) => join(folder, path));
  await withOutputs({ ...options, inputs: [...files.values()], outputs }, () =>
    place(files, folder, copyFile),
  );
}
