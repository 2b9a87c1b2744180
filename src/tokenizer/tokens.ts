import type { HostArray } from "../backend/ops.js";

/** The first four entries of every vocabulary. No text encodes to a marker. */
export const PADDING = 0;
export const END = 1;
export const UNKNOWN = 2;
export const START = 3;
export const MARKERS = ["<pad>", "</s>", "<unk>", "<s>"];

/** Sentences between their start and end markers, padded on the right to a multiple of `step`. */
export function padSentences(sentences: number[][], step = 1): HostArray<Int32Array> {
  const length = sentences.reduce(
    (longest, sentence) => Math.max(longest, paddedLength(sentence, step)),
    0,
  );
  const data = new Int32Array(sentences.length * length);
  for (const [row, sentence] of sentences.entries())
    data.set([START, ...sentence, END], row * length);
  return { data, shape: [sentences.length, length] };
}

/** Two sentences as the one sequence that a cross-encoder reads. */
export function joinPair(first: number[], second: number[]): number[] {
  return [...first, END, ...second];
}

export function paddedLength(sentence: number[], step: number): number {
  return Math.ceil((sentence.length + 2) / step) * step;
}
