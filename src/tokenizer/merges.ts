interface Word {
  symbols: string[];
  count: number;
}

interface Pair {
  left: string;
  right: string;
  count: number;
  /** Every word that has held the pair. Some may hold it no longer. */
  words: Set<Word>;
}

function merged(symbols: string[], { left, right }: Pair): string[] {
  const result: string[] = [];
  for (let index = 0; index < symbols.length; index++) {
    const joins = symbols[index] === left && symbols[index + 1] === right;
    result.push(joins ? left + symbols[++index] : symbols[index]);
  }
  return result;
}

/** Byte-pair encoding: merges the commonest pair up to `limit` times. Words hold no spaces. */
export function learnMerges(wordCounts: Map<string, number>, limit: number): [string, string][] {
  const byName = new Map<string, Pair>();
  const pairs: Pair[] = [];
  const tally = (word: Word, sign: 1 | -1): void => {
    for (let index = 1; index < word.symbols.length; index++) {
      const [left, right] = [word.symbols[index - 1], word.symbols[index]];
      let pair = byName.get(`${left} ${right}`);
      if (!pair) {
        pair = { left, right, count: 0, words: new Set() };
        byName.set(`${left} ${right}`, pair);
        pairs.push(pair);
      }
      pair.count += sign * word.count;
      pair.words.add(word);
    }
  };
  for (const [text, count] of wordCounts) tally({ symbols: [...text], count }, 1);

  const merges: [string, string][] = [];
  while (merges.length < limit && pairs.length > 0) {
    let best = pairs[0];
    for (let index = 1; index < pairs.length; index++)
      if (pairs[index].count > best.count) best = pairs[index];
    if (best.count < 2) break;
    merges.push([best.left, best.right]);
    for (const word of [...best.words]) {
      tally(word, -1);
      word.symbols = merged(word.symbols, best);
      tally(word, 1);
    }
  }
  return merges;
}
