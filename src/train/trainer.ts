import type { Tensor } from "../backend/ops.js";
import { Random } from "../backend/random.js";
import { Adam, DivergenceError } from "../backend/torch/adam.js";
import type { Precision, TorchEngine } from "../backend/torch/engine.js";
import { TorchRunner, type WeightSource } from "../backend/torch/runner.js";
import { native } from "../backend/torch/tensor.js";
import type { Weights } from "../backend/weights.js";
import type { Pair } from "../datasets/batches.js";
import { InputError } from "../errors.js";
import { Network } from "../generation/network.js";
import { positionsFor, TextGenerator } from "../generation/text-generator.js";
import { architectureNamed } from "../models/architectures.js";
import { CrossEncoder } from "../models/judge/cross-encoder.js";
import type { Model, Objective, TrainingContext } from "../models/model.js";
import { isStoredWithAdapter } from "../models/t5/controlled.js";
import { CrossEncoderJudge, discriminatorJudge, type Judge } from "../scoring/judge.js";
import type { Tokenizer } from "../tokenizer/tokenizer.js";
import { ProcessGroup } from "./distributed/process-group.js";
import { shardFor } from "./distributed/shard.js";
import type { Recipe } from "./recipe.js";
import { shortlistFor } from "./shortlist.js";

export type Terms = Record<string, number>;

/** The step counters that loss schedules depend on. */
export type TrainingPosition = Pick<
  TrainingContext,
  "step" | "phaseStep" | "plannedSteps" | "phaseLength" | "refining"
>;

/** A model on libtorch with its objective and optimiser, independent of architecture. */
export class Trainer {
  readonly runner: TorchRunner;
  readonly model: unknown;
  readonly precision: Precision;
  private readonly objective: Objective;
  private optimiser: Adam;

  constructor(
    readonly engine: TorchEngine,
    private readonly recipe: Recipe,
    readonly tokenizer: Tokenizer,
    weights: WeightSource,
    optimiserState?: Weights,
    readonly processGroup: ProcessGroup = ProcessGroup.alone(engine),
  ) {
    const { precision } = recipe.training;
    if (precision === "bfloat16" && engine.fastestPrecision !== precision)
      throw new InputError(
        "training.precision: this processor has no instructions for bfloat16. Use auto or float32.",
      );
    this.precision = precision === "auto" ? engine.fastestPrecision : precision;
    const architecture = architectureNamed(recipe.architecture);
    const sizes = { vocabulary: tokenizer.size, positions: positionsFor(recipe) };
    this.runner = new TorchRunner(engine, weights);
    this.model = architecture.build(this.runner.tree, recipe.model, sizes);
    const objective =
      (recipe.task === "judge" && architecture.judgeObjective) || architecture.objective;
    this.objective = objective(this.model, recipe.loss);
    this.optimiser = new Adam(engine, this.runner.tree.named(), recipe.training, optimiserState);
  }

  get generator(): TextGenerator {
    const { model, runner, tokenizer, recipe } = this;
    return new TextGenerator(
      new Network(model as Model, runner, tokenizer.size),
      tokenizer,
      recipe,
    );
  }

  get judge(): Judge {
    const { model, runner, tokenizer, recipe } = this;
    if (model instanceof CrossEncoder)
      return new CrossEncoderJudge(model, runner, tokenizer, recipe);
    return discriminatorJudge(this.generator, recipe.meaningThreshold ?? 0);
  }

  /** One step on a batch. Returns the terms of the loss as they were before it. */
  trainStep(pairs: Pair[], position: TrainingPosition, rate: number): Terms {
    return this.run(
      pairs,
      position,
      new Random(this.recipe.seed, "step", position.step),
      this.processGroup,
      rate,
    );
  }

  /** The terms of the loss, without dropout or an update. */
  evalStep(pairs: Pair[], position: TrainingPosition, random: Random): Terms {
    return this.run(pairs, position, random, ProcessGroup.alone(this.engine));
  }

  /** What a model folder or checkpoint stores: everything but the frozen base of an adapter. */
  ownWeights(): Weights {
    return this.runner.weights(this.recipe.model.adapter ? isStoredWithAdapter : undefined);
  }

  optimiserState(): Weights {
    return this.optimiser.state();
  }

  resetOptimiser(): void {
    this.optimiser.dispose();
    this.optimiser = new Adam(this.engine, this.runner.tree.named(), this.recipe.training);
  }

  async dispose(): Promise<void> {
    this.optimiser.dispose();
    await this.runner.dispose();
  }

  /** `loss` and `gradientNorm` come from the batch's last update, which is the generator's. */
  private run(
    pairs: Pair[],
    position: TrainingPosition,
    random: Random,
    processGroup: ProcessGroup,
    rate?: number,
  ): Terms {
    const { engine, optimiser } = this;
    const learning = rate !== undefined;
    const { share } = processGroup.shardOf(pairs.length);
    return engine.scope(() =>
      engine.inMode({ gradients: learning, precision: this.precision }, () => {
        const sampled = learning ? this.recipe.training.sampledTokens : null;
        const shortlist = sampled
          ? shortlistFor(engine.ops, pairs, this.tokenizer.size, sampled, random)
          : undefined;
        const noise = engine.noise(random, { dropout: learning });
        const { batch, context } = shardFor(processGroup, engine.ops, { pairs, shortlist, noise });
        const terms: Terms = {};
        for (const update of this.objective(batch, { ...position, ...context, random })) {
          const { total, parameters, terms: own, rateFactor = 1 } = update;
          const named = Object.entries({ ...own, loss: total });
          const values = processGroup.allReduce(
            named.map(([, term]) => native(term).item()),
            share,
          );
          for (const [index, [name]] of named.entries()) {
            terms[name] = values[index];
            if (!Number.isFinite(terms[name]))
              throw new DivergenceError(`the term "${name}" became ${terms[name]}`);
          }
          if (!learning) continue;
          const allReduce = (gradients: Tensor[]): void => processGroup.average(gradients, share);
          terms.gradientNorm = optimiser.step(total, parameters, rate * rateFactor, allReduce);
        }
        return terms;
      }),
    );
  }
}
