import { clippedMatches, countNgrams } from "./ngrams.js";

function f1(overlap: number, outputSize: number, referenceSize: number): number {
  return overlap === 0 ? 0 : (200 * overlap) / (outputSize + referenceSize);
}

/** The F1 of shared n-grams, from 0 to 100. */
export function rougeN(output: string[], reference: string[], order: number): number {
  const overlap = clippedMatches(countNgrams(output, order), [countNgrams(reference, order)]);
  return f1(overlap, output.length - order + 1, reference.length - order + 1);
}

/** The F1 of the longest common subsequence, from 0 to 100. */
export function rougeL(output: string[], reference: string[]): number {
  const longest = new Array<number>(reference.length + 1).fill(0);
  for (const token of output) {
    let diagonal = 0;
    for (let column = 1; column <= reference.length; column++) {
      const above = longest[column];
      longest[column] =
        token === reference[column - 1] ? diagonal + 1 : Math.max(above, longest[column - 1]);
      diagonal = above;
    }
  }
  return f1(longest[reference.length], output.length, reference.length);
}
