import { z } from "zod";
import type { Tensor } from "../../../backend/ops.js";
import { gaussianKl, sample } from "../../../nn/gaussian.js";
import type { Conditioning } from "../../../nn/lstm-decoder.js";
import { dropoutRate, klPenalty, klSettings, moment, ramp, tokenLoss } from "../../losses.js";
import type { Architecture, Batch, Objective, TrainingContext } from "../../model.js";
import { Gap, type GapSettings, gapSettings } from "./model.js";
import { reinforce, reinforceSettings } from "./reinforce.js";

const lossSettings = z.strictObject({
  ...klSettings,
  ...reinforceSettings,
  /** ρ: the loss weight of the source-only latent, ramped up until `sourceFullAt`. */
  sourceShare: z.number().min(0).max(1),
  sourceFullAt: moment,
  /** What the logits are multiplied by while training. */
  logitFactor: z.number().positive(),
  /** The probability that a step's input is the model's last prediction, not the gold token. */
  scheduledSampling: dropoutRate,
});
type LossSettings = z.infer<typeof lossSettings>;

function reconstructionOf(
  { decoder }: Gap,
  conditioning: Conditioning,
  batch: Batch,
  { logitFactor, scheduledSampling }: LossSettings,
  { ops, random }: TrainingContext,
): Tensor {
  const { target, shortlist } = batch;
  if (scheduledSampling === 0)
    return tokenLoss(
      ops,
      decoder.teacherForced(target, conditioning, undefined, shortlist).mul(logitFactor),
      batch,
    );
  let state = decoder.blankState(target);
  const logits: Tensor[] = [];
  for (let step = 0; step < ops.shape(target)[1] - 1; step++) {
    const guessing = step > 0 && random.uniform() < scheduledSampling;
    const token = guessing ? ops.argmax(logits[step - 1]) : target.slice(1, step, step + 1);
    const next = decoder.step(state, token, conditioning, Number(step === 0));
    logits.push(next.logits);
    state = next.cache;
  }
  return tokenLoss(ops, ops.concat(logits, 1).mul(logitFactor), { target });
}

/** (1 − ρ)(CE of the pair's latent + KL) + ρ·CE of the source's. Phase 2 adds REINFORCE. */
function objective(model: Gap, settings: LossSettings): Objective {
  const ofCritic = model.critic.tree.tensors();
  const parameters = model.tree.tensors().filter((tensor) => !ofCritic.includes(tensor));
  return function* (batch, context) {
    const { ops, noise, step, plannedSteps, refining } = context;
    const ofSource = model.read(batch.source);
    const posterior = model.posterior(ofSource, batch.target);
    const normal = (): Tensor => noise.normal(ops.shape(posterior.mean));
    const paired = { start: ofSource, condition: sample(posterior, normal()) };
    const alone = model.conditioningOf(ofSource, normal());
    const [reconstruction, fromSource] = [paired, alone].map((conditioning) =>
      reconstructionOf(model, conditioning, batch, settings, context),
    );
    const kl = ops.mean(gaussianKl(posterior));
    const share = settings.sourceShare * ramp(step, 0, settings.sourceFullAt, plannedSteps);
    const bound = reconstruction.add(klPenalty(kl, settings, context));
    const total = bound.mul(1 - share).add(fromSource.mul(share));
    const terms = { reconstruction, fromSource, kl };
    if (!refining) return yield { parameters, total, terms };

    const { term, weight } = yield* reinforce(model, alone, batch, settings, context);
    yield { parameters, total: total.add(term.mul(weight)), terms: { ...terms, reinforce: term } };
  };
}

export const gap: Architecture<GapSettings, LossSettings, Gap> = {
  settings: gapSettings,
  lossSettings,
  build: (tree, settings, sizes) => new Gap(tree, settings, sizes),
  objective,
};
