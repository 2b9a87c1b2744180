import type { Ops } from "../backend/ops.js";
import type { Random } from "../backend/random.js";
import type { Pair } from "../datasets/batches.js";
import type { Batch } from "../models/model.js";
import { MARKERS, padSentences } from "../tokenizer/tokens.js";

/**
 * Sampled softmax: a step scores the tokens of its batch and `sampled` random others. Their
 * logits are raised by log(absent / sampled), so the normaliser is unbiased.
 */
export function shortlistFor(
  ops: Ops,
  pairs: Pair[],
  vocabulary: number,
  sampled: number,
  random: Random,
): Batch["shortlist"] {
  // Markers first, so that each one's index in the shortlist equals its id.
  const present = new Set([
    ...MARKERS.keys(),
    ...pairs.flatMap(({ source, target }) => [...source, ...target]),
  ]);
  const absent = Array.from({ length: vocabulary }, (_, id) => id).filter((id) => !present.has(id));
  if (absent.length <= sampled) return undefined;
  const ids = Int32Array.from([...present, ...random.shuffled(absent).slice(0, sampled)]);
  const offsets = new Float32Array(ids.length).fill(
    Math.log(absent.length / sampled),
    present.size,
  );
  const indexOf = new Int32Array(vocabulary);
  for (const [index, id] of ids.entries()) indexOf[id] = index;
  return {
    ids: ops.constant({ data: ids, shape: [ids.length] }),
    offsets: ops.constant({ data: offsets, shape: [ids.length] }),
    target: ops.constant(padSentences(pairs.map(({ target }) => target.map((id) => indexOf[id])))),
  };
}
