import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../errors.js";
import { linesOf, readText } from "../../io/files.js";
import { Corpus } from "../corpus.js";

const SOURCE_WORD = /(?<![a-z])(src|source)(?![a-z])/;

/** The two files that a path names: `a.txt,b.txt`, or `train.src` with `train.tgt` beside it. */
export function parallelFiles(path: string): [source: string, target: string] | undefined {
  const [source, target, ...rest] = path.split(",");
  if (target && rest.length === 0 && !existsSync(path)) return [source, target];
  const name = basename(path);
  if (!SOURCE_WORD.test(name)) return undefined;
  return [
    path,
    join(
      dirname(path),
      name.replace(SOURCE_WORD, (word) => (word === "src" ? "tgt" : "target")),
    ),
  ];
}

/** Two files aligned by line. */
export async function readParallel(sourcePath: string, targetPath: string): Promise<Corpus> {
  const sources = linesOf(await readText(sourcePath));
  const targets = linesOf(await readText(targetPath));
  const shared = Math.min(sources.length, targets.length);
  // Extra blank lines at the end of one file do not affect the alignment.
  if ([...sources.slice(shared), ...targets.slice(shared)].some((line) => line.trim() !== "")) {
    throw new InputError(
      `${sourcePath} has ${sources.length} lines and ${targetPath} has ${targets.length}. ` +
        "Parallel files must have the same number.",
    );
  }
  const corpus = new Corpus(sourcePath);
  for (let index = 0; index < shared; index++)
    corpus.add({ texts: [sources[index], targets[index]] }, index + 1);
  return corpus;
}
