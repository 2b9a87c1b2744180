import { setImmediate } from "node:timers/promises";
import { Random } from "../backend/random.js";
import { dequantise } from "../backend/weights.js";
import type { Pair } from "../datasets/batches.js";
import { rounded } from "../numbers.js";
import type { RunState } from "./checkpoint.js";
import { meanTerms, type ValidationEntry } from "./log.js";
import type { TrainingPlan } from "./plan.js";
import type { PhaseSettings, Recipe } from "./recipe.js";
import type { RunFolder } from "./run-folder.js";
import { learningRate, plannedSteps } from "./schedule.js";
import type { Terms, Trainer, TrainingPosition } from "./trainer.js";

export interface Progress {
  step: number;
  /** Over both phases. Early stopping may end a run sooner. */
  totalSteps: number;
  epoch: number;
  terms: Terms;
}

export interface LoopHooks {
  onProgress?: (progress: Progress) => void;
  onValidation?: (entry: ValidationEntry) => void;
  /** Aborting saves a checkpoint and ends the run after the step in hand. */
  signal?: AbortSignal;
}

/** The one training loop: phases of epochs of steps, with a validation after each epoch. */
export class TrainingLoop {
  private readonly phases: PhaseSettings[];
  private readonly batchesPerEpoch: number;
  private readonly planned: number[];
  private epochBatches: { key: string; batches: Pair[][] } | undefined;

  constructor(
    private readonly trainer: Trainer,
    private readonly recipe: Recipe,
    private readonly plan: TrainingPlan,
    private readonly folder: RunFolder,
    private readonly state: RunState,
    private readonly hooks: LoopHooks,
  ) {
    this.batchesPerEpoch = Math.ceil(plan.pairs / recipe.training.batchSize);
    const phases = recipe.refinement ? [recipe.training, recipe.refinement] : [recipe.training];
    this.phases = phases.filter((phase) => plannedSteps(phase, this.batchesPerEpoch) > 0);
    this.planned = this.phases.map((phase) => plannedSteps(phase, this.batchesPerEpoch));
  }

  /** Returns whether the run reached its end. */
  async run(): Promise<boolean> {
    const { state } = this;
    const { processGroup } = this.trainer;
    const startedAt = performance.now() - state.seconds * 1000;
    while (state.phase < this.phases.length) {
      const epochEnded = await this.step();
      state.seconds = (performance.now() - startedAt) / 1000;
      if (epochEnded) await this.endEpoch();
      // Steps are synchronous, so yield to the event loop to let signal handlers run.
      await setImmediate();
      const stopping = processGroup.allReduce([Number(this.hooks.signal?.aborted ?? false)])[0] > 0;
      if (stopping || epochEnded || state.step % this.recipe.training.checkpointEvery === 0) {
        await this.folder.saveCheckpoint(this.trainer, state);
      }
      if (stopping) break;
    }
    processGroup.barrier();
    return state.phase >= this.phases.length;
  }

  private get position(): TrainingPosition {
    const { step, phaseStep, phase } = this.state;
    return {
      step,
      phaseStep,
      plannedSteps: this.planned[0],
      phaseLength: this.planned[phase],
      refining: phase > 0,
    };
  }

  private get epoch(): number {
    return rounded(this.state.step / this.batchesPerEpoch, 2);
  }

  private nextBatch(): Pair[] {
    const { phase, phaseStep } = this.state;
    const key = `epoch ${Math.floor(phaseStep / this.batchesPerEpoch)} of phase ${phase}`;
    if (this.epochBatches?.key !== key) {
      this.epochBatches = { key, batches: this.plan.batches(new Random(this.recipe.seed, key)) };
    }
    return this.epochBatches.batches[phaseStep % this.batchesPerEpoch];
  }

  /** Returns whether an epoch or the phase ended with this step. */
  private async step(): Promise<boolean> {
    const { state } = this;
    const planned = this.planned[state.phase];
    const rate = learningRate(this.phases[state.phase], state.phaseStep, planned);
    const terms = this.trainer.trainStep(this.nextBatch(), this.position, rate);
    state.step++;
    state.phaseStep++;
    state.unlogged.push(terms);
    const ended = state.phaseStep % this.batchesPerEpoch === 0 || state.phaseStep === planned;
    if (ended || state.step % this.recipe.training.logEvery === 0) {
      await this.folder.record(state, {
        kind: "step",
        step: state.step,
        epoch: this.epoch,
        seconds: rounded(state.seconds, 1),
        learningRate: rounded(rate, 4),
        residentMegabytes: Math.round(process.memoryUsage.rss() / 1e6),
        terms: meanTerms(state.unlogged.splice(0)),
      });
    }
    const remaining =
      this.planned.slice(state.phase).reduce((sum, steps) => sum + steps) - state.phaseStep;
    this.hooks.onProgress?.({
      step: state.step,
      totalSteps: state.step + remaining,
      epoch: this.epoch,
      terms,
    });
    return ended;
  }

  private async endEpoch(): Promise<void> {
    const { state, trainer, folder, position } = this;
    const { selectBy } = this.recipe.training;
    const measured = await this.plan.validate(trainer, position);
    const { processGroup } = trainer;
    // Broadcast rank 0's score, since other machines might round differently.
    const [score] = processGroup.allReduce(
      [selectBy === "loss" ? -measured.terms.loss : measured.scores[selectBy]],
      Number(processGroup.isMain),
    );
    const best = state.bestScore === null || score >= state.bestScore;
    const { step, refining } = position;
    const entry: ValidationEntry = {
      kind: "validation",
      step,
      epoch: this.epoch,
      refining,
      best,
      ...measured,
    };
    state.validationsSinceBest = best ? 0 : state.validationsSinceBest + 1;
    if (best) {
      state.bestScore = score;
      await folder.saveModel(trainer, state, entry);
    }
    await folder.record(state, entry);
    this.hooks.onValidation?.(entry);

    const patience = this.phases[state.phase].patience ?? Infinity;
    if (state.phaseStep < this.planned[state.phase] && state.validationsSinceBest < patience)
      return;
    state.phase++;
    state.phaseStep = 0;
    if (state.phase === this.phases.length) return;
    processGroup.barrier();
    const weights = await folder.bestWeights();
    trainer.runner.assign((name) => {
      const weight = weights.get(name);
      return weight && dequantise(weight);
    });
    trainer.resetOptimiser();
    // Phase 2 trains heads that phase 1 left random, so no phase 1 model may stay the best.
    state.bestScore = null;
  }
}
