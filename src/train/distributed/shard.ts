import type { Noise, Tensor, TrainingOps } from "../../backend/ops.js";
import { native } from "../../backend/torch/tensor.js";
import type { Pair } from "../../datasets/batches.js";
import type { Batch, Packing, TrainingContext } from "../../models/model.js";
import { padSentences } from "../../tokenizer/tokens.js";
import type { ProcessGroup } from "./process-group.js";

/** A global batch, with its shortlist and noise. */
interface GlobalBatch extends Pick<Batch, "shortlist"> {
  pairs: Pair[];
  noise: Noise;
}

/** One rank's shard of a batch. Each row gets the latent noise it has in the global batch. */
export function shardFor(
  processGroup: ProcessGroup,
  ops: TrainingOps,
  { pairs, shortlist, noise }: GlobalBatch,
): { batch: Batch; context: Pick<TrainingContext, "ops" | "noise" | "globalMean"> } {
  const { start, end, share } = processGroup.shardOf(pairs.length);
  const own = (whole: Tensor): Tensor => whole.slice(0, start, end);
  const side = (name: "source" | "target" | "annotation"): Tensor =>
    own(ops.constant(padSentences(pairs.map((pair) => pair[name] ?? []))));
  const steps = Math.max(...pairs.map(({ target }) => target.length)) + 1;
  const perStep = (name: keyof Packing<unknown>): Tensor => {
    const data = new Int32Array(pairs.length * steps);
    for (const [row, { packing }] of pairs.entries()) data.set(packing?.[name] ?? [], row * steps);
    return own(ops.constant({ data, shape: [pairs.length, steps] }));
  };
  const labels = Float32Array.from(pairs.flatMap((pair) => pair.labels ?? []));
  return {
    batch: {
      source: side("source"),
      target: side("target"),
      annotation: pairs[0].annotation && side("annotation"),
      labels: pairs[0].labels && own(ops.constant({ data: labels, shape: [pairs.length, 2] })),
      packing: pairs[0].packing && {
        positions: perStep("positions"),
        style: perStep("style"),
        change: perStep("change"),
      },
      shortlist: shortlist && { ...shortlist, target: own(shortlist.target) },
    },
    context: {
      ops,
      noise: {
        normal: (shape) =>
          noise.normal(shape.with(0, pairs.length)).slice(0, start, start + shape[0]),
        uniform: (shape) => noise.uniform(shape),
        gumbel: (shape) => noise.gumbel(shape),
        dropout: (rate) => noise.dropout(rate),
      },
      // The global value with this shard's gradient, which the optimiser averages over ranks.
      globalMean(mean) {
        const value = native(mean).item();
        return mean.add(processGroup.allReduce([value], share)[0] - value);
      },
    },
  };
}
