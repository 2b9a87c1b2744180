import type { Pair } from "../data/batches.js";
import type { Team } from "../engines/torch/team.js";
import { native } from "../engines/torch/tensor.js";
import type { Batch, TrainingContext } from "../models/model.js";
import type { Noise, Tensor, TrainingOps } from "../tensor/ops.js";
import { padSentences } from "../text/tokens.js";

/** A whole batch, with what was drawn for it. */
interface Whole extends Pick<Batch, "shortlist"> {
  pairs: Pair[];
  noise: Noise;
}

/** What one process of a team sees of a batch: its own rows, each with the latent noise that it has in the whole. */
export function partFor(
  team: Team,
  ops: TrainingOps,
  { pairs, shortlist, noise }: Whole,
): { batch: Batch; context: Pick<TrainingContext, "ops" | "noise" | "overBatch"> } {
  const { start, end, share } = team.partOf(pairs.length);
  const own = (whole: Tensor): Tensor => whole.slice(0, start, end);
  const side = (name: "source" | "target" | "annotation"): Tensor =>
    own(ops.constant(padSentences(pairs.map((pair) => pair[name] ?? []))));
  const labels = Int32Array.from(pairs, (pair) => Number(!pair.different));
  return {
    batch: {
      source: side("source"),
      target: side("target"),
      annotation: pairs[0].annotation && side("annotation"),
      labels: own(ops.constant({ data: labels, shape: [pairs.length] })),
      shortlist: shortlist && { ...shortlist, target: own(shortlist.target) },
    },
    context: {
      ops,
      noise: {
        normal: (shape) => noise.normal(shape.with(0, pairs.length)).slice(0, start, start + shape[0]),
        uniform: (shape) => noise.uniform(shape),
        gumbel: (shape) => noise.gumbel(shape),
        dropout: (rate) => noise.dropout(rate),
      },
      // It keeps the gradient of this part, which the optimiser averages with those of the others.
      overBatch(mean) {
        const value = native(mean).item();
        return mean.add(team.sum([value], share)[0] - value);
      },
    },
  };
}
