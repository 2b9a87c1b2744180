import type { Ops, Tensor } from "../backend/ops.js";
import { normal, type ParameterTree } from "../backend/parameters.js";
import { attentionBias } from "./masks.js";

export const BUCKETS = 32;
/** Longer distances share the last bucket. */
export const MAX_DISTANCE = 128;

/** Half the buckets hold one distance each, and the rest widen logarithmically. */
function bucketOf(distance: number, buckets: number): number {
  const exact = buckets / 2;
  if (distance < exact) return distance;
  return Math.min(
    buckets - 1,
    exact + Math.floor((exact * Math.log2(distance / exact)) / Math.log2(MAX_DISTANCE / exact)),
  );
}

/** T5's relative position bias: a learned scalar per head and query-to-key distance bucket. */
export class RelativeBias {
  private readonly ops: Ops;
  private readonly weights: Tensor;
  /** For each offset of a key from its query, starting at −`reach`. */
  private readonly buckets: Tensor;
  private readonly ahead: Tensor | undefined;

  /** A `causal` bias also hides the keys that come after their query. */
  constructor(
    tree: ParameterTree,
    heads: number,
    private readonly reach: number,
    { causal }: { causal: boolean },
  ) {
    this.ops = tree.ops;
    // Stored as a vector so that it is not quantised, which would lose precision to save little.
    this.weights = tree.add("weights", [BUCKETS * heads], normal(1));
    const offsets = Int32Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
    const bucket = (offset: number): number =>
      causal
        ? bucketOf(Math.max(0, -offset), BUCKETS)
        : bucketOf(Math.abs(offset), BUCKETS / 2) + (offset > 0 ? BUCKETS / 2 : 0);
    this.buckets = tree.constant({ data: offsets.map(bucket), shape: [offsets.length] });
    const ahead = Float32Array.from(offsets, (offset) => Number(offset > 0));
    this.ahead = causal ? tree.constant({ data: ahead, shape: [offsets.length, 1] }) : undefined;
  }

  /** [rows, heads, queries, keys], for positions [rows, queries] and [rows, keys]. */
  between(queries: Tensor, keys: Tensor): Tensor {
    const { ops, ahead } = this;
    const byOffset = ops.embedding(this.weights.reshape([BUCKETS, -1]), this.buckets);
    const offsets = keys.unsqueeze(1).sub(queries.unsqueeze(2)).add(this.reach);
    return ops
      .embedding(ahead ? byOffset.add(attentionBias(ahead)) : byOffset, offsets)
      .permute([0, 3, 1, 2]);
  }
}
