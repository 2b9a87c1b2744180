import type { Pair } from "../data/batches.js";
import { Generator, positionsFor } from "../decode/generator.js";
import { Network } from "../decode/network.js";
import { Adam, DivergenceError } from "../engines/torch/adam.js";
import type { Precision, TorchEngine } from "../engines/torch/engine.js";
import { TorchRunner, type WeightSource } from "../engines/torch/runner.js";
import { native } from "../engines/torch/tensor.js";
import { architectureNamed } from "../models/architectures.js";
import type { Model, Objective, TrainingContext, Update } from "../models/model.js";
import { Random } from "../tensor/random.js";
import type { Weights } from "../tensor/weights.js";
import type { Tokenizer } from "../text/tokenizer.js";
import { padSentences } from "../text/tokens.js";
import type { Recipe } from "./recipe.js";
import { shortlistFor } from "./shortlist.js";

export type Terms = Record<string, number>;

/** Where a run stands, as far as a loss may know. */
export type Moment = Pick<TrainingContext, "step" | "plannedSteps" | "refining">;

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
  ) {
    const architecture = architectureNamed(recipe.architecture);
    const sizes = { vocabulary: tokenizer.size, positions: positionsFor(recipe) };
    this.runner = new TorchRunner(engine, weights);
    this.model = architecture.build(this.runner.tree, recipe.model, sizes);
    const objective = (recipe.task === "judge" && architecture.judgeObjective) || architecture.objective;
    this.objective = objective(this.model, recipe.loss);
    this.generator = new Generator(new Network(this.model, this.runner, tokenizer.size), tokenizer, recipe);
    this.optimiser = new Adam(engine, this.runner.tree.named(), recipe.training, optimiserState);
    this.precision = recipe.training.precision === "auto" ? engine.fastestPrecision : recipe.training.precision;
  }

  /** One step on a batch. Returns the terms of the loss as they were before it. */
  learn(pairs: Pair[], moment: Moment, rate: number): Terms {
    return this.run(pairs, moment, new Random(this.recipe.seed, "step", moment.step), ({ total, parameters }) =>
      this.optimiser.descend(total, parameters, rate),
    );
  }

  /** The terms of the loss, without dropout or an update. */
  measure(pairs: Pair[], moment: Moment, random: Random): Terms {
    return this.run(pairs, moment, random);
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
  private run(pairs: Pair[], moment: Moment, random: Random, descend?: (update: Update) => number): Terms {
    const { engine } = this;
    const { ops } = engine;
    const learning = descend !== undefined;
    return engine.scope(() =>
      engine.inMode({ gradients: learning, precision: this.precision }, () => {
        const source = ops.constant(padSentences(pairs.map((pair) => pair.source)));
        const target = ops.constant(padSentences(pairs.map((pair) => pair.target)));
        const labels = ops.constant({
          data: Int32Array.from(pairs, (pair) => Number(!pair.different)),
          shape: [pairs.length],
        });
        const { sampledTokens } = this.recipe.training;
        const shortlist =
          learning && sampledTokens ? shortlistFor(ops, pairs, this.tokenizer.size, sampledTokens, random) : undefined;
        const context = { ...moment, ops, random, noise: engine.noise(random, { dropout: learning }) };
        const terms: Terms = {};
        for (const update of this.objective({ source, target, labels, shortlist }, context)) {
          for (const [name, term] of Object.entries({ ...update.terms, loss: update.total })) {
            terms[name] = native(term).item();
            if (!Number.isFinite(terms[name])) throw new DivergenceError(`the term "${name}" became ${terms[name]}`);
          }
          if (descend) terms.gradientNorm = descend(update);
        }
        return terms;
      }),
    );
  }
}
