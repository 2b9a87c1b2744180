import { z } from "zod";
import { type Dropout, noDropout, type Ops, type Tensor } from "../../backend/ops.js";
import { normal, type ParameterTree } from "../../backend/parameters.js";
import type { KeysAndValues } from "../../nn/attention.js";
import { type Gaussian, GaussianHead, sample } from "../../nn/gaussian.js";
import { Embedding, Linear, OutputLayer, type Shortlist } from "../../nn/layers.js";
import { attentionBias, complement, keyPaddingBias, paddingMask } from "../../nn/masks.js";
import { AttentionPooling } from "../../nn/pooling.js";
import { sinusoids, TransformerStack } from "../../nn/transformer.js";
import type { Model, Sizes, StepInput } from "../model.js";

const size = z.int().positive();

export const tcvaeSettings = z
  .strictObject({
    layers: size,
    width: size,
    heads: size,
    feedForwardWidth: size,
    latentWidth: size,
    wordWidth: size,
    segmentWidth: size,
    positionWidth: size,
    /** What the sinusoids are multiplied by. */
    positionScale: z.number().positive(),
    tieEmbeddings: z.boolean(),
  })
  .refine(({ width, heads }) => width % heads === 0, "width must be a multiple of heads");
export type TcvaeSettings = z.infer<typeof tcvaeSettings>;

const SOURCE = 0;
const TARGET = 1;

// The attention mask: a token attends to tokens whose time is not later than its own. All source
// tokens share one time, before the target's first position, and padding has the latest.
// Time 0 marks an empty position in the cache.
const SOURCE_TIME = 1;
const TARGET_TIME = 2;
const PADDING_TIME = 1e6;

export type Cache = { keysAndValues: KeysAndValues[]; times: Tensor };

/** The Transformer conditional VAE of Wang and Wan (2019): one stack encodes and decodes. */
export class Tcvae implements Model<Gaussian, Cache> {
  readonly noiseWidth: number;
  readonly stepsInParallel = true;
  private readonly ops: Ops;
  private readonly words: Embedding;
  private readonly segments: Embedding;
  private readonly sinusoids: Tensor;
  private readonly fromWord: Linear;
  private readonly fromSegment: Linear;
  private readonly fromPosition: Linear;
  private readonly stack: TransformerStack;
  private readonly poolingQuery: Tensor;
  private readonly pooling: AttentionPooling;
  private readonly priorHidden: Linear;
  private readonly priorHead: GaussianHead;
  private readonly posteriorHead: GaussianHead;
  private readonly combineState: Linear;
  private readonly combineLatent: Linear;
  private readonly output: OutputLayer;

  constructor(
    readonly tree: ParameterTree,
    settings: TcvaeSettings,
    sizes: Sizes,
  ) {
    const { width, heads, latentWidth, wordWidth, segmentWidth, positionWidth, tieEmbeddings } =
      settings;
    this.ops = tree.ops;
    this.noiseWidth = latentWidth;

    // Three summed projections equal one of the concatenation, and let the small ones broadcast.
    const input = { bias: false, fanIn: wordWidth + segmentWidth + positionWidth };
    this.words = new Embedding(tree.child("words"), sizes.vocabulary, wordWidth);
    this.segments = new Embedding(tree.child("segments"), 2, segmentWidth);
    this.sinusoids = tree.constant(
      sinusoids(sizes.positions, positionWidth, settings.positionScale),
    );
    this.fromWord = new Linear(tree.child("fromWord"), wordWidth, width, input);
    this.fromSegment = new Linear(tree.child("fromSegment"), segmentWidth, width, input);
    this.fromPosition = new Linear(tree.child("fromPosition"), positionWidth, width, input);
    this.stack = new TransformerStack(tree.child("stack"), settings);

    this.poolingQuery = tree.add("poolingQuery", [1, 1, width], normal(0.1));
    this.pooling = new AttentionPooling(tree.child("pooling"), width, heads);
    this.priorHidden = new Linear(tree.child("priorHidden"), width, width);
    this.priorHead = new GaussianHead(tree.child("prior"), width, latentWidth, { bias: false });
    this.posteriorHead = new GaussianHead(tree.child("posterior"), width, latentWidth, {
      bias: false,
    });

    const combined = tieEmbeddings ? wordWidth : width;
    const combination = { bias: false, fanIn: width + latentWidth };
    this.combineState = new Linear(tree.child("combineState"), width, combined, combination);
    this.combineLatent = new Linear(
      tree.child("combineLatent"),
      latentWidth,
      combined,
      combination,
    );
    this.output = new OutputLayer(
      tree.child("output"),
      combined,
      sizes.vocabulary,
      tieEmbeddings ? this.words : undefined,
    );
  }

  encode(source: Tensor): { memory: Gaussian; cache: Cache } {
    const { prior, cache } = this.readSource(source);
    return { memory: prior, cache };
  }

  step(input: StepInput<Gaussian, Cache>): { logits: Tensor; cache: Cache } {
    const { states, cache } = this.advance(input);
    return { logits: this.logits(states, sample(input.memory, input.noise)), cache };
  }

  readSource(source: Tensor): { prior: Gaussian; states: Tensor; cache: Cache } {
    const times = sourceTimes(source);
    const input = this.embed(source, this.ops.positions(source), SOURCE);
    const { states, keysAndValues } = this.stack.forward(input, timeBias(times, times), noDropout);
    return { prior: this.prior(states, source), states, cache: { keysAndValues, times } };
  }

  advance({ cache, tokens, positions }: StepInput<unknown, Cache>): {
    states: Tensor;
    cache: Cache;
  } {
    const now = positions.toFloat().add(TARGET_TIME);
    const times = this.ops.concat([cache.times, now], 1);
    const input = this.embed(tokens, positions, TARGET);
    const bias = timeBias(now, times).add(keyPaddingBias(times));
    const { states, keysAndValues } = this.stack.forward(
      input,
      bias,
      noDropout,
      cache.keysAndValues,
    );
    return { states, cache: { keysAndValues, times: now } };
  }

  /** Both passes of training over a pair. `sourceLength` is the padded length of `source`. */
  readPair(
    source: Tensor,
    target: Tensor,
    sourceLength: number,
    dropout: Dropout,
  ): { prior: Gaussian; posterior: Gaussian; sourceStates: Tensor; targetStates: Tensor } {
    const { ops } = this;
    const positions = ops.positions(target);
    const embedded = [
      this.embed(source, ops.positions(source), SOURCE),
      this.embed(target, positions, TARGET),
    ];
    const input = dropout(ops.concat(embedded, 1)); // [rows, source + target, width]
    const targetTimes = complement(paddingMask(target))
      .mul(PADDING_TIME)
      .add(positions.toFloat().add(TARGET_TIME));
    const times = ops.concat([sourceTimes(source), targetTimes], 1);
    const pair = ops.concat([source, target], 1);

    const [masked, full] = this.stack.forwardEach(
      input,
      [timeBias(times, times), keyPaddingBias(pair)],
      dropout,
    );
    const sourceStates = masked.slice(1, 0, sourceLength);
    return {
      prior: this.prior(sourceStates, source),
      sourceStates,
      posterior: this.posteriorHead.forward(this.pool(full, pair)),
      targetStates: masked.slice(1, sourceLength, -1),
    };
  }

  /** The combination layer, the latent's [rows, latent] only entry. `more` is added before tanh. */
  logits(states: Tensor, latent: Tensor, shortlist?: Shortlist, more?: Tensor): Tensor {
    const combined = this.combineState
      .forward(states)
      .add(this.combineLatent.forward(latent).unsqueeze(1));
    return this.output.forward((more ? combined.add(more) : combined).tanh(), shortlist);
  }

  private embed(tokens: Tensor, positions: Tensor, segment: number): Tensor {
    const ofSegment = this.fromSegment.forward(this.segments.table.slice(0, segment, segment + 1));
    const ofPosition = this.fromPosition.forward(this.ops.embedding(this.sinusoids, positions));
    return this.fromWord.forward(this.words.forward(tokens)).add(ofPosition.add(ofSegment));
  }

  private prior(sourceStates: Tensor, source: Tensor): Gaussian {
    return this.priorHead.forward(this.priorHidden.forward(this.pool(sourceStates, source)).tanh());
  }

  private pool(states: Tensor, tokens: Tensor): Tensor {
    return this.pooling.forward(this.poolingQuery, states, keyPaddingBias(tokens).squeeze(1));
  }
}

function sourceTimes(source: Tensor): Tensor {
  return complement(paddingMask(source)).mul(PADDING_TIME).add(SOURCE_TIME);
}

/** [rows, 1, queries, keys] */
function timeBias(queryTimes: Tensor, keyTimes: Tensor): Tensor {
  return attentionBias(keyTimes.unsqueeze(1).greaterThan(queryTimes.unsqueeze(2))).unsqueeze(1);
}
