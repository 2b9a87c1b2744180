import type { Pair } from "../data/batches.js";
import { Generator, positionsFor } from "../decode/generator.js";
import { Network } from "../decode/network.js";
import { Adam, DivergenceError } from "../engines/torch/adam.js";
import type { Precision, TorchEngine } from "../engines/torch/engine.js";
import { TorchRunner, type WeightSource } from "../engines/torch/runner.js";
import { Team } from "../engines/torch/team.js";
import { native } from "../engines/torch/tensor.js";
import { InputError } from "../errors.js";
import { architectureNamed } from "../models/architectures.js";
import type { Model, Objective, TrainingContext } from "../models/model.js";
import type { Tensor } from "../tensor/ops.js";
import { Random } from "../tensor/random.js";
import type { Weights } from "../tensor/weights.js";
import type { Tokenizer } from "../text/tokenizer.js";
import { partFor } from "./part.js";
import type { Recipe } from "./recipe.js";
import { shortlistFor } from "./shortlist.js";

export type Terms = Record<string, number>;

/** Where a run stands, as far as a loss may know. */
export type Moment = Pick<TrainingContext, "step" | "phaseStep" | "plannedSteps" | "phaseLength" | "refining">;

/** A model on libtorch with its objective and optimiser. It knows nothing of any one architecture. */
export class Learner {
  readonly runner: TorchRunner;
  readonly model: Model;
  readonly generator: Generator;
  readonly precision: Precision;
  private readonly objective: Objective;
  private optimiser: Adam;

  constructor(
    readonly engine: TorchEngine,
    private readonly recipe: Recipe,
    private readonly tokenizer: Tokenizer,
    weights: WeightSource,
    optimiserState?: Weights,
    readonly team: Team = Team.alone(engine),
  ) {
    const { precision } = recipe.training;
    if (precision === "bfloat16" && engine.fastestPrecision !== precision)
      throw new InputError("training.precision: this CPU has no instructions for bfloat16. Use auto or float32.");
    this.precision = precision === "auto" ? engine.fastestPrecision : precision;
    const architecture = architectureNamed(recipe.architecture);
    const sizes = { vocabulary: tokenizer.size, positions: positionsFor(recipe) };
    this.runner = new TorchRunner(engine, weights);
    this.model = architecture.build(this.runner.tree, recipe.model, sizes);
    const objective = (recipe.task === "judge" && architecture.judgeObjective) || architecture.objective;
    this.objective = objective(this.model, recipe.loss);
    this.generator = new Generator(new Network(this.model, this.runner, tokenizer.size), tokenizer, recipe);
    this.optimiser = new Adam(engine, this.runner.tree.named(), recipe.training, optimiserState);
  }

  /** One step on a batch. Returns the terms of the loss as they were before it. */
  learn(pairs: Pair[], moment: Moment, rate: number): Terms {
    return this.run(pairs, moment, new Random(this.recipe.seed, "step", moment.step), this.team, rate);
  }

  /** The terms of the loss, without dropout or an update. */
  measure(pairs: Pair[], moment: Moment, random: Random): Terms {
    return this.run(pairs, moment, random, Team.alone(this.engine));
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

  /** `loss` and `gradientNorm` in the result are those of the batch's last update, which is the generator's. */
  private run(pairs: Pair[], moment: Moment, random: Random, team: Team, rate?: number): Terms {
    const { engine, optimiser } = this;
    const learning = rate !== undefined;
    const { share } = team.partOf(pairs.length);
    return engine.scope(() =>
      engine.inMode({ gradients: learning, precision: this.precision }, () => {
        const sampled = learning ? this.recipe.training.sampledTokens : null;
        const shortlist = sampled ? shortlistFor(engine.ops, pairs, this.tokenizer.size, sampled, random) : undefined;
        const noise = engine.noise(random, { dropout: learning });
        const { batch, context } = partFor(team, engine.ops, { pairs, shortlist, noise });
        const terms: Terms = {};
        for (const update of this.objective(batch, { ...moment, ...context, random })) {
          const { total, parameters, terms: own, rateFactor = 1 } = update;
          const named = Object.entries({ ...own, loss: total });
          const values = team.sum(
            named.map(([, term]) => native(term).item()),
            share,
          );
          for (const [index, [name]] of named.entries()) {
            terms[name] = values[index];
            if (!Number.isFinite(terms[name])) throw new DivergenceError(`the term "${name}" became ${terms[name]}`);
          }
          if (!learning) continue;
          const pool = (gradients: Tensor[]): void => team.average(gradients, share);
          terms.gradientNorm = optimiser.descend(total, parameters, rate * rateFactor, pool);
        }
        return terms;
      }),
    );
  }
}
