import { z } from "zod";
import { type Dropout, noDropout, type Ops, type Tensor } from "../backend/ops.js";
import type { ParameterTree } from "../backend/parameters.js";
import { Embedding, Linear, OutputLayer, type Shortlist } from "../nn/layers.js";
import { paddingBias, paddingMask } from "../nn/masks.js";
import {
  BiLstm,
  biLstm,
  type Connection,
  LstmStack,
  type LstmState,
  maskedMean,
} from "../nn/recurrent.js";
import { dropoutRate } from "./losses.js";
import type { Architecture, Model, Objective, Sizes, StepInput } from "./model.js";

const settings = z.strictObject({
  wordWidth: z.int().positive(),
  wordScale: z.number().positive(),
  encoder: biLstm,
  /** Each is as wide as both directions of the encoder, and attends to it. */
  decoderLayers: z.int().positive(),
});
const lossSettings = z.strictObject({ dropout: dropoutRate });
type Settings = z.infer<typeof settings>;
type LossSettings = z.infer<typeof lossSettings>;

/** Keeps a logarithm finite. */
const LEAST_PROBABILITY = 1e-35;

/** states [rows, length, width], bias and tokens [rows, 1, length] */
type Memory = { states: Tensor; bias: Tensor; tokens: Tensor };

interface Prediction {
  /** [rows, steps, 1]: the probabilities of copying and of generating the next token. */
  copying: Tensor;
  writing: Tensor;
  /** [rows, steps, length]: the copy distribution over source positions. */
  attention: Tensor;
  /** [rows, steps, vocabulary]: the logits of the generation distribution. */
  written: Tensor;
}

/**
 * The pointer-generator of See et al. (2017). Attention context feeds the next layer, not the
 * next step, so training runs each layer over a whole sentence at once.
 */
class Pointer implements Model<Memory, LstmState[]> {
  readonly noiseWidth = 0;
  readonly stepsInParallel = false;
  private readonly ops: Ops;
  private readonly words: Embedding;
  private readonly encoder: BiLstm;
  private readonly decoder: LstmStack;
  private readonly gate: Linear;
  private readonly readout: Linear;
  private readonly output: OutputLayer;

  constructor(
    readonly tree: ParameterTree,
    private readonly settings: Settings,
    { vocabulary }: Sizes,
  ) {
    const { wordWidth, decoderLayers } = settings;
    this.ops = tree.ops;
    this.words = new Embedding(tree.child("words"), vocabulary, wordWidth);
    this.encoder = new BiLstm(tree.child("encoder"), wordWidth, settings.encoder);
    const { width } = this.encoder;
    this.decoder = new LstmStack(tree.child("decoder"), wordWidth, {
      layers: decoderLayers,
      width,
    });
    this.gate = new Linear(tree.child("gate"), 2 * width, 2);
    this.readout = new Linear(tree.child("readout"), 2 * width, wordWidth);
    this.output = new OutputLayer(tree.child("output"), wordWidth, vocabulary, this.words);
  }

  encode(source: Tensor, dropout: Dropout = noDropout): { memory: Memory; cache: LstmState[] } {
    const mask = paddingMask(source);
    const states = this.encoder.forward(dropout(this.embed(source)), mask);
    const mean = maskedMean(states, mask);
    return {
      memory: { states, bias: paddingBias(mask), tokens: source.unsqueeze(1) },
      cache: this.decoder.layers.map(() => ({ hidden: mean, cell: mean.zerosLike() })),
    };
  }

  step({ memory, cache, tokens }: StepInput<Memory, LstmState[]>): {
    logits: Tensor;
    cache: LstmState[];
  } {
    let next = cache;
    const prediction = this.predict(memory, tokens, noDropout, (input, connect) => {
      const ofStep: Connection = (hidden, below, layer) =>
        connect(hidden.unsqueeze(1), below, layer).squeeze(1);
      next = this.decoder.step(input.squeeze(1), cache, ofStep).states;
    });
    return { logits: this.mixed(prediction, memory), cache: next };
  }

  /** For each token of `target` after its start marker. */
  teacherForced(
    source: Tensor,
    target: Tensor,
    dropout: Dropout,
    shortlist?: Shortlist,
  ): Prediction {
    const { memory, cache } = this.encode(source, dropout);
    const starts = cache.map(({ hidden }) => hidden);
    const run = (input: Tensor, connect: Connection): Tensor =>
      this.decoder.forward(input, starts, connect);
    return this.predict(memory, target.slice(1, 0, -1), dropout, run, shortlist);
  }

  /** Logits of the generate/copy mixture. Only the source tokens' entries are recomputed. */
  mixed({ copying, writing, attention, written }: Prediction, { tokens }: Memory): Tensor {
    const { ops } = this;
    const ids = tokens.broadcast(attention);
    const odds = copying.div(writing.add(LEAST_PROBABILITY));
    const copied = attention.matmul(tokens.permute([0, 2, 1]).equal(tokens)).mul(odds);
    const logits = written.logSoftmax();
    return ops.scatter(
      logits,
      ids,
      ops.log(ops.gather(logits, ids).exp().add(copied).add(LEAST_PROBABILITY)),
    );
  }

  private predict(
    { states, bias }: Memory,
    tokens: Tensor,
    dropout: Dropout,
    run: (input: Tensor, connect: Connection) => void,
    shortlist?: Shortlist,
  ): Prediction {
    let top!: Record<"hidden" | "attention" | "context", Tensor>;
    run(dropout(this.embed(tokens)), (output, _, layer) => {
      const hidden = layer === 0 ? output : output.add(top.hidden);
      const scores = states.matmul(hidden.permute([0, 2, 1])).permute([0, 2, 1]);
      const attention = scores.add(bias).softmax();
      top = { hidden, attention, context: attention.matmul(states) };
      return hidden.add(top.context);
    });
    const joined = this.ops.concat([top.hidden, top.context], 2);
    const written = this.output.forward(dropout(this.readout.forward(joined)), shortlist);
    // ONNX Runtime's sigmoid is too coarse near 0 and 1 for a logarithm to follow.
    const [copying, writing] = this.gate.forward(joined).toFloat().softmax().split(2);
    return { copying, writing, attention: top.attention, written };
  }

  private embed(tokens: Tensor): Tensor {
    return this.words.forward(tokens).mul(this.settings.wordScale);
  }
}

/** The mixture's cross-entropy, from the target's probability under each component. */
function objective(model: Pointer, settings: LossSettings): Objective {
  const parameters = model.tree.tensors();
  return function* ({ source, target, shortlist }, { ops, noise }) {
    const { copying, writing, attention, written } = model.teacherForced(
      source,
      target,
      noise.dropout(settings.dropout),
      shortlist,
    );
    const expected = target.slice(1, 1);
    const ifCopied = attention.mul(expected.unsqueeze(2).equal(source.unsqueeze(1))).sum(2);
    const ifWritten = ops
      .crossEntropy(written, (shortlist?.target ?? target).slice(1, 1))
      .neg()
      .exp();
    const probability = ifCopied.mul(copying.squeeze(2)).add(ifWritten.mul(writing.squeeze(2)));
    const scored = paddingMask(expected);
    const overTokens = (values: Tensor): Tensor =>
      ops.mean(values.mul(scored)).div(ops.mean(scored));
    const reconstruction = overTokens(ops.log(probability.add(LEAST_PROBABILITY))).neg();
    yield {
      parameters,
      total: reconstruction,
      terms: { reconstruction, copied: overTokens(copying.squeeze(2)) },
    };
  };
}

export const pointer: Architecture<Settings, LossSettings, Pointer> = {
  settings,
  lossSettings,
  build: (tree, settings, sizes) => new Pointer(tree, settings, sizes),
  objective,
};
