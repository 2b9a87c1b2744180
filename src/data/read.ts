import { InputError } from "../errors.js";
import { readText } from "../system/files.js";
import { Corpus, type Group } from "./corpus.js";

export async function readCorpus(path: string, notify: (message: string) => void): Promise<Group[]> {
  const corpus = new Corpus(path);
  for (const [index, line] of (await readText(path)).split("\n").entries()) {
    if (!line.trim()) continue;
    const row = JSON.parse(line);
    corpus.add(row.sentences ?? [row.source, row.target], index + 1);
  }
  if (corpus.groups.length === 0) throw new InputError(`${path} is empty.`);
  for (const omission of corpus.omissions()) notify(omission);
  return corpus.groups;
}
