import type { EmbeddingCache } from "../../scoring/embedder.js";
import type { Group } from "../corpus.js";

const GROUPS_PER_CHUNK = 500;

export interface ScoredPair {
  /** The id of its group. */
  id?: string;
  source: string;
  target: string;
  cosine: number;
}

/**
 * Every unordered pair of each group, with its cosine. Each sentence is embedded once, and
 * its vector is dropped after the last group that has it, unless it is `pinned`.
 */
export async function scorePairs(
  groups: Group[],
  cache: EmbeddingCache,
  pinned: Set<string>,
  onProgress?: (done: number, total: number) => void,
): Promise<ScoredPair[]> {
  const lastGroups = new Map(
    groups.flatMap((group) => group.sentences.map((sentence) => [sentence, group] as const)),
  );
  const pairs: ScoredPair[] = [];
  for (let start = 0; start < groups.length; start += GROUPS_PER_CHUNK) {
    onProgress?.(start, groups.length);
    const chunk = groups.slice(start, start + GROUPS_PER_CHUNK);
    await cache.load(chunk.flatMap(({ sentences }) => sentences));
    for (const group of chunk) {
      const { id, sentences } = group;
      for (const [index, source] of sentences.entries()) {
        for (const target of sentences.slice(index + 1))
          pairs.push({ id, source, target, cosine: cache.cosine(source, target) });
      }
      for (const sentence of sentences)
        if (lastGroups.get(sentence) === group && !pinned.has(sentence)) cache.forget(sentence);
    }
  }
  return pairs;
}

export interface Cut {
  /** In the order of the corpus. */
  kept: ScoredPair[];
  /** The cosine at which the cut fell. */
  cut: number;
}

export function cutAtThreshold(pairs: ScoredPair[], threshold: number): Cut {
  return { kept: pairs.filter(({ cosine }) => cosine > threshold), cut: threshold };
}

export function cutAtShare(pairs: ScoredPair[], share: number): Cut {
  const closest = pairs
    .toSorted((a, b) => b.cosine - a.cosine)
    .slice(0, Math.round(share * pairs.length));
  const chosen = new Set(closest);
  return { kept: pairs.filter((pair) => chosen.has(pair)), cut: closest.at(-1)?.cosine ?? 1 };
}
