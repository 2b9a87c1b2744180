// GAP's second phase: a critic classifies tokens as real or generated, giving the rewards.
import { z } from "zod";
import type { Tensor, TrainingOps } from "../../../backend/ops.js";
import type { Conditioning } from "../../../nn/lstm-decoder.js";
import { complement, paddingMask } from "../../../nn/masks.js";
import { END } from "../../../tokenizer/tokens.js";
import { moment, ramp, stepOf } from "../../losses.js";
import type { Batch, TrainingContext, Update } from "../../model.js";
import type { Gap } from "./model.js";

export const reinforceSettings = {
  /** Until then the critic is updated at every step, and the REINFORCE weight is 0. */
  criticAloneUntil: moment,
  criticEvery: z.int().positive(),
  /** The critic's learning rate over the generator's. */
  criticRateFactor: z.number().positive(),
  discount: z.number().min(0).max(1),
  largestAdvantage: z.number().positive(),
  rewardWeight: z.number().nonnegative(),
  rewardFullAt: moment,
};
type Settings = z.infer<z.ZodObject<typeof reinforceSettings>>;

/** Samples a sentence per row. Both results are [rows, steps], padded after the end marker. */
function rollout(
  { decoder }: Gap,
  conditioning: Conditioning,
  target: Tensor,
  { ops, noise }: TrainingContext,
): { tokens: Tensor; nll: Tensor } {
  let [state, token] = [decoder.blankState(target), target.slice(1, 0, 1)];
  let open = paddingMask(token);
  const steps = Array.from({ length: ops.shape(target)[1] - 1 }, (_, step) => {
    const { logits, cache } = decoder.step(state, token, conditioning, Number(step === 0));
    // Padding is never sampled, since the critic would treat it as the end of the sentence.
    const words = logits.slice(2, 1);
    token = ops.argmax(words.add(noise.gumbel(ops.shape(words)))).add(1);
    const drawn = {
      token: token.mul(open.toInteger()),
      nll: ops.crossEntropy(logits, token).mul(open),
    };
    open = open.mul(complement(token.equal(END)));
    state = cache;
    return drawn;
  });
  const [tokens, nll] = [steps.map((step) => step.token), steps.map((step) => step.nll)];
  return { tokens: ops.concat(tokens, 1), nll: ops.concat(nll, 1) };
}

/** The discounted return at each step, for rewards [rows, steps]. */
export function returnsOf(ops: TrainingOps, rewards: Tensor, discount: number): Tensor {
  const [, steps] = ops.shape(rewards);
  const data = new Float32Array(steps * steps).map((_, index) => {
    const delay = Math.floor(index / steps) - (index % steps);
    return delay < 0 ? 0 : discount ** delay;
  });
  return rewards.matmul(ops.constant({ data, shape: [steps, steps] })).toFloat();
}

/** Updates the critic when due, and returns the generator's REINFORCE term and its weight. */
export function* reinforce(
  model: Gap,
  conditioning: Conditioning,
  { source, target }: Batch,
  settings: Settings,
  context: TrainingContext,
): Generator<Update, { term: Tensor; weight: number }> {
  const { ops, phaseStep, phaseLength } = context;
  const { critic } = model;
  const { tokens, nll } = rollout(model, conditioning, target, context);
  const real = source.slice(1, 1);
  const overTokens = (values: Tensor, sentence: Tensor): Tensor =>
    ops.mean(values.mul(paddingMask(sentence))).div(ops.mean(paddingMask(sentence)));

  const judged = critic.read(tokens);
  const returns = returnsOf(
    ops,
    ops.detach(judged.real).mul(paddingMask(tokens)),
    settings.discount,
  );
  const gaps = returns.sub(critic.baseline.forward(ops.detach(judged.states)).squeeze(2));
  const advantages = ops.clamp(
    ops.detach(gaps),
    -settings.largestAdvantage,
    settings.largestAdvantage,
  );

  if (
    phaseStep < stepOf(settings.criticAloneUntil, phaseLength) ||
    phaseStep % settings.criticEvery === 0
  ) {
    const mistakes = overTokens(critic.read(real).real, real)
      .add(overTokens(judged.generated, tokens))
      .neg();
    const baseline = overTokens(gaps.mul(gaps), tokens);
    yield {
      parameters: critic.tree.tensors(),
      total: mistakes.add(baseline),
      terms: { critic: mistakes, baseline },
      rateFactor: settings.criticRateFactor,
    };
  }
  const share = ramp(phaseStep, settings.criticAloneUntil, settings.rewardFullAt, phaseLength);
  return {
    term: overTokens(nll.mul(advantages), tokens),
    weight: settings.rewardWeight * share,
  };
}
