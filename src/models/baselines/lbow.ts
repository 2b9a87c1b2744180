import { z } from "zod";
import {
  type Dropout,
  noDropout,
  type Ops,
  type Tensor,
  type TrainingOps,
} from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { Embedding, Linear, OutputLayer, type Shortlist } from "../../nn/layers.js";
import { paddingBias, paddingMask } from "../../nn/masks.js";
import { type Connection, LstmStack, type LstmState, lastStep } from "../../nn/recurrent.js";
import { dropoutRate, tokenLoss, wordMask } from "../losses.js";
import type { Architecture, Model, Objective, Sizes, StepInput } from "../model.js";

const size = z.int().positive();

const settings = z.strictObject({
  /** The width of the word vectors and of every layer. */
  wordWidth: size,
  wordScale: z.number().positive(),
  layers: size,
  /** How many neighbour distributions are predicted for each source word. */
  heads: size,
  /** How many of the top predicted words the decoder attends to. */
  bagSize: size,
  tiedReadout: z.boolean(),
});
const lossSettings = z.strictObject({ dropout: dropoutRate, bagWeight: z.number().nonnegative() });
type Settings = z.infer<typeof settings>;
type LossSettings = z.infer<typeof lossSettings>;

/** states [rows, length, width], bias [rows, 1, length], bag [rows, bagSize, width] */
type Memory = { states: Tensor; bias: Tensor; bag: Tensor };
/** `top` [rows, width] is the stack's last output. */
type State = { layers: LstmState[]; top: Tensor };

/** Fu et al. (2019): predicts a bag of words from the source, and the decoder attends to both. */
class Lbow implements Model<Memory, State> {
  readonly noiseWidth = 0;
  readonly stepsInParallel = false;
  private readonly ops: Ops;
  private readonly words: Embedding;
  private readonly encoder: LstmStack;
  private readonly decoder: LstmStack;
  private readonly heads: { hidden: Linear; output: OutputLayer }[];
  private readonly bagSize: Tensor;
  private readonly query: Linear;
  private readonly fromContexts: Linear;
  private readonly output: OutputLayer;

  constructor(
    readonly tree: ParameterTree,
    private readonly settings: Settings,
    { vocabulary }: Sizes,
  ) {
    const { wordWidth: width, layers, heads, bagSize, tiedReadout } = settings;
    this.ops = tree.ops;
    this.words = new Embedding(tree.child("words"), vocabulary, width);
    const scorer = (module: ParameterTree): OutputLayer =>
      new OutputLayer(
        module.child("output"),
        width,
        vocabulary,
        tiedReadout ? this.words : undefined,
      );
    this.encoder = new LstmStack(tree.child("encoder"), width, { layers, width });
    this.decoder = new LstmStack(tree.child("decoder"), width, { layers, width });
    this.heads = Array.from({ length: heads }, (_, head) => {
      const module = tree.child("heads").child(head);
      return { hidden: new Linear(module.child("hidden"), width, width), output: scorer(module) };
    });
    this.bagSize = tree.constant({
      data: Int32Array.of(Math.min(bagSize, vocabulary)),
      shape: [1],
    });
    this.query = new Linear(tree.child("query"), width, width);
    this.fromContexts = new Linear(tree.child("fromContexts"), 2 * width, width);
    this.output = scorer(tree);
  }

  /** `proposed` [rows, vocabulary] is π: the distributions summed over heads and positions. */
  read(source: Tensor, dropout: Dropout): { memory: Memory; cache: State; proposed: Tensor } {
    const { ops } = this;
    const mask = paddingMask(source);
    const embedded = dropout(this.embed(source));
    const lowest = ops.lstm(embedded, this.encoder.layers[0]);
    const states = this.encoder.layers
      .slice(1)
      .reduce(
        (below, weights) => below.add(ops.lstm(dropout(below), weights)),
        lowest.add(embedded),
      );
    const proposed = this.heads
      .map(({ hidden, output }) =>
        mask.unsqueeze(1).matmul(output.forward(hidden.forward(states)).softmax()),
      )
      .reduce((sum, head) => sum.add(head))
      .squeeze(1)
      .toFloat();
    const { values, indices } = ops.topK(proposed, this.bagSize);
    const words = this.embed(indices);
    const bag = words.mul(values.unsqueeze(2));
    const pooled = values.unsqueeze(1).matmul(words).squeeze(1).div(this.settings.bagSize);
    const hidden = lastStep(ops, lowest, mask).add(pooled);
    const layers = this.decoder.layers.map(() => ({ hidden, cell: hidden.zerosLike() }));
    return {
      memory: { states, bias: paddingBias(mask), bag },
      cache: { layers, top: hidden },
      proposed,
    };
  }

  encode(source: Tensor): { memory: Memory; cache: State } {
    const { memory, cache } = this.read(source, noDropout);
    return { memory, cache };
  }

  step({ memory, cache, tokens }: StepInput<Memory, State>): { logits: Tensor; cache: State } {
    const next = this.advance(memory, cache, this.embed(tokens).squeeze(1), noDropout);
    return { logits: this.logits(next.top.unsqueeze(1)), cache: next };
  }

  teacherForced(
    memory: Memory,
    start: State,
    target: Tensor,
    ops: TrainingOps,
    dropout: Dropout,
    shortlist?: Shortlist,
  ): Tensor {
    let state = start;
    const tops = ops.unbind(this.embed(target.slice(1, 0, -1))).map((embedded) => {
      state = this.advance(memory, state, embedded, dropout);
      return state.top;
    });
    return this.logits(ops.stack(tops, 1), shortlist);
  }

  private embed(tokens: Tensor): Tensor {
    return this.words.forward(tokens).mul(this.settings.wordScale);
  }

  /** One step, on an embedded token [rows, width]. */
  private advance(
    { states, bias, bag }: Memory,
    { layers, top }: State,
    embedded: Tensor,
    dropout: Dropout,
  ): State {
    const { ops } = this;
    const query = this.query.forward(top).div(Math.sqrt(this.settings.wordWidth)).unsqueeze(2);
    const attend = (rows: Tensor, hidden: Tensor | number): Tensor =>
      rows.matmul(query).permute([0, 2, 1]).add(hidden).softmax().matmul(rows).squeeze(1);
    const contexts = this.fromContexts.forward(
      ops.concat([attend(bag, 0), attend(states, bias)], 1),
    );
    const residual: Connection = (hidden, below, layer) =>
      layer === 0 ? hidden : below.add(hidden);
    const { output, states: next } = this.decoder.step(
      embedded.add(contexts).add(top),
      layers,
      residual,
      dropout,
    );
    return { layers: next, top: output };
  }

  private logits(tops: Tensor, shortlist?: Shortlist): Tensor {
    return this.output.forward(tops.mul(this.settings.wordScale), shortlist);
  }
}

/** Cross-entropy, and −Σ log(π_w + 1e-6) / (|B| + 1) over the target's content words B. */
function objective(model: Lbow, settings: LossSettings): Objective {
  const parameters = model.tree.tensors();
  return function* (batch, { ops, noise }) {
    const dropout = noise.dropout(settings.dropout);
    const { memory, cache, proposed } = model.read(batch.source, dropout);
    const logits = model.teacherForced(memory, cache, batch.target, ops, dropout, batch.shortlist);
    const reconstruction = tokenLoss(ops, logits, batch);
    const content = batch.annotation as Tensor;
    const counted = wordMask(content);
    const logProposed = ops.log(ops.gather(proposed, content).add(1e-6));
    const bag = ops.mean(logProposed.mul(counted).sum(1).div(counted.sum(1).add(1))).neg();
    yield {
      parameters,
      total: reconstruction.add(bag.mul(settings.bagWeight)),
      terms: { reconstruction, bag },
    };
  };
}

export const lbow: Architecture<Settings, LossSettings, Lbow> = {
  settings,
  lossSettings,
  annotation: "content",
  build: (tree, settings, sizes) => new Lbow(tree, settings, sizes),
  objective,
};
