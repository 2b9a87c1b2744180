export type Counts = Map<string, number>;

/** How often each run of `order` tokens occurs. Tokens hold no spaces. */
export function countNgrams(tokens: readonly string[], order: number): Counts {
  const counts: Counts = new Map();
  for (let start = 0; start + order <= tokens.length; start++) {
    let ngram = tokens[start];
    for (let offset = 1; offset < order; offset++) ngram += ` ${tokens[start + offset]}`;
    counts.set(ngram, (counts.get(ngram) ?? 0) + 1);
  }
  return counts;
}

/** Matching n-grams, each clipped to its highest count in any one reference. */
export function clippedMatches(output: Counts, references: Counts[]): number {
  let matches = 0;
  for (const [ngram, count] of output) {
    let most = 0;
    for (const reference of references) most = Math.max(most, reference.get(ngram) ?? 0);
    matches += Math.min(count, most);
  }
  return matches;
}
