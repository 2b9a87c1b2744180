import { createHash } from "node:crypto";
import type { EncodedGroup } from "../data/batches.js";
import type { Group } from "../data/corpus.js";
import { InputError } from "../errors.js";
import type { Tokenizer } from "../text/tokenizer.js";

export function hashOf(...sets: Group[][]): string {
  const hash = createHash("sha256");
  for (const groups of sets) {
    for (const { sentences } of groups) hash.update(JSON.stringify(sentences));
    hash.update("\n");
  }
  return hash.digest("hex");
}

/** Tokenises each group. A sentence past `longest` tokens is left out, since a cut one would teach cutting. */
export function encodeGroups(
  groups: Group[],
  tokenizer: Tokenizer,
  longest: number,
  subject: string,
  notify: (message: string) => void,
): EncodedGroup[] {
  const encode = tokenizer.bulkEncoder();
  const all = groups.map(({ sentences }) => sentences.map(encode));
  const kept = all
    .map((group) => group.filter((tokens) => tokens.length <= longest))
    .filter((group) => group.length >= 2);
  const remedy = `longer than ${longest} tokens; raise longestInput to keep them`;
  if (kept.length === 0) throw new InputError(`Every row of the ${subject} data has sentences ${remedy}.`);
  const tooLong = all.flat().filter((tokens) => tokens.length > longest).length;
  if (tooLong > 0) {
    notify(
      `Left out ${tooLong} ${subject} sentences, and with them ${all.length - kept.length} rows: they are ${remedy}.`,
    );
  }
  return kept;
}
