import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readBytes } from "../../io/files.js";
import { BUNDLED_JUDGE, MODEL_FILES, readManifest } from "../../io/folder.js";
import { usesBundledJudge } from "../../io/open.js";
import { packagePath } from "../../io/paths.js";
import { withOutputs, writeSafely } from "../../io/write.js";
import { openBackend } from "../node.js";

export interface Folders {
  model: string;
  judge?: string;
}

/** Maps each path of the site to its file on disk. Includes a Judge if the model uses one. */
export async function playgroundFiles({ model, judge }: Folders): Promise<Map<string, string>> {
  const built = packagePath("dist/web");
  const judgeFolder =
    judge ?? (usesBundledJudge(await readManifest(model)) ? BUNDLED_JUDGE : undefined);
  const filesIn = (route: string, folder?: string): [string, string][] =>
    folder === undefined ? [] : MODEL_FILES.map((file) => [`${route}/${file}`, join(folder, file)]);
  return new Map([
    ...readdirSync(built).map((file): [string, string] => [file, join(built, file)]),
    ...filesIn("model", model),
    ...filesIn("judge", judgeFolder),
  ]);
}

/** Writes the playground as a folder for any static host. */
export async function writePlayground({
  out,
  overwrite,
  ...folders
}: Folders & { out: string; overwrite?: boolean }): Promise<void> {
  // Opening the model and the Judge checks that they are compatible.
  await (await openBackend(folders.model, folders)).dispose();
  const files = await playgroundFiles(folders);
  const outputs = [...files.keys()].map((path) => join(out, path));
  await withOutputs({ inputs: [...files.values()], outputs, overwrite }, async () => {
    for (const [path, source] of files) await writeSafely(join(out, path), await readBytes(source));
  });
}
