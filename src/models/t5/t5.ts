import { type Dropout, noDropout, type Ops, type Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import type { KeysAndValues, QueriesBySource } from "../../nn/attention.js";
import { Embedding, OutputLayer, RmsNorm, type Shortlist } from "../../nn/layers.js";
import { keyPaddingBias } from "../../nn/masks.js";
import { RelativeBias } from "../../nn/relative-bias.js";
import type { Sizes } from "../model.js";
import { DecoderLayer, EncoderLayer, type T5Shape } from "./layers.js";

/** Cross-attention keys and values per decoder layer, and a padding bias [rows, 1, 1, length]. */
export type Memory = {
  keysAndValues: KeysAndValues[];
  bias: Tensor;
  queriesBySource?: QueriesBySource;
};
/** Self-attention keys and values per layer, and 1-based positions [rows, length]; 0 is empty. */
export type Cache = { keysAndValues: KeysAndValues[]; positions: Tensor };

/** Raffel et al. (2020). Heads can share the lowest `frozenLayers` encoder layers. */
export class T5 {
  readonly words: Embedding;
  private readonly ops: Ops;
  private readonly encoderBias: RelativeBias;
  private readonly encoder: EncoderLayer[];
  private readonly encoderNorm: RmsNorm;
  private readonly decoderBias: RelativeBias;
  private readonly decoder: DecoderLayer[];
  private readonly decoderNorm: RmsNorm;
  private readonly output: OutputLayer;

  constructor(
    private readonly tree: ParameterTree,
    private readonly shape: T5Shape,
    private readonly frozenLayers: number,
    { vocabulary, positions }: Sizes,
  ) {
    const { width, heads } = shape;
    const [encoder, decoder] = [tree.child("encoder"), tree.child("decoder")];
    this.ops = tree.ops;
    this.words = new Embedding(tree.child("words"), vocabulary, width, 1);
    // Twice the positions, since the judge concatenates two sentences.
    this.encoderBias = new RelativeBias(encoder.child("bias"), heads, 2 * positions, {
      causal: false,
    });
    this.encoder = Array.from(
      { length: shape.encoderLayers },
      (_, at) => new EncoderLayer(encoder.child(at), shape),
    );
    this.encoderNorm = new RmsNorm(encoder.child("norm"), width);
    this.decoderBias = new RelativeBias(decoder.child("bias"), heads, positions, { causal: true });
    this.decoder = Array.from(
      { length: shape.decoderLayers },
      (_, at) => new DecoderLayer(decoder.child(at), shape),
    );
    this.decoderNorm = new RmsNorm(decoder.child("norm"), width);
    this.output = new OutputLayer(
      tree.child("output", 0),
      width,
      vocabulary,
      shape.tied ? this.words : undefined,
    );
  }

  /** The trainable parameters. Freezing the output layer preserves words the corpus lacks. */
  learning(): Tensor[] {
    const { tree, frozenLayers } = this;
    if (frozenLayers === 0) return tree.tensors();
    const layers = this.encoder.slice(0, frozenLayers).map((layer) => layer.tree);
    const frozen = [
      tree.child("words"),
      tree.child("output"),
      tree.child("encoder").child("bias"),
      ...layers,
    ];
    const frozenTensors = new Set(frozen.flatMap((module) => module.tensors()));
    return tree.tensors().filter((tensor) => !frozenTensors.has(tensor));
  }

  /** Runs tokens [rows, length] through the frozen layers. Later layers need the same `bias`. */
  frozenStates(tokens: Tensor, positions: Tensor): { states: Tensor; bias: Tensor } {
    const bias = this.encoderBias.between(positions, positions).add(keyPaddingBias(tokens));
    const states = this.encoder
      .slice(0, this.frozenLayers)
      .reduce((input, layer) => layer.forward(input, bias, noDropout), this.words.forward(tokens));
    return { states, bias };
  }

  encode(source: Tensor, dropout: Dropout): Memory {
    const tokens = source.slice(1, 1); // T5's sources have no start marker.
    const { states, bias } = this.frozenStates(tokens, this.ops.positions(tokens));
    const top = this.encoder
      .slice(this.frozenLayers)
      .reduce((input, layer) => layer.forward(input, bias, dropout), states);
    const encoded = this.encoderNorm.forward(top);
    return {
      keysAndValues: this.decoder.map(({ cross }) => cross.project(encoded)),
      bias: keyPaddingBias(tokens),
    };
  }

  /** The memory of a source, with a cache of no positions. */
  start(source: Tensor): { memory: Memory; cache: Cache } {
    const memory = this.encode(source, noDropout);
    const keysAndValues = memory.keysAndValues.map(({ keys, values }) => ({
      keys: keys.slice(2, 0, 0),
      values: values.slice(2, 0, 0),
    }));
    return { memory, cache: { keysAndValues, positions: source.slice(1, 0, 0) } };
  }

  /**
   * Decodes `embedded` [rows, length, width] after `cache`. Returns only the new cache entries.
   * `attentionMask` is added to the scores of self-attention.
   */
  decode(
    memory: Memory,
    cache: Cache | undefined,
    embedded: Tensor,
    positions: Tensor,
    dropout: Dropout,
    attentionMask?: Tensor,
  ): { states: Tensor; cache: Cache } {
    const oneBased = positions.add(1);
    const all = cache ? this.ops.concat([cache.positions, oneBased], 1) : oneBased;
    const pastBias = this.decoderBias
      .between(oneBased, all)
      .add(attentionMask ?? keyPaddingBias(all));
    let states = embedded;
    const keysAndValues = this.decoder.map((layer, at) => {
      const source = {
        source: memory.keysAndValues[at],
        sourceBias: memory.bias,
        queriesBySource: memory.queriesBySource,
      };
      const context = { past: cache?.keysAndValues[at], pastBias, ...source };
      const next = layer.forward(states, context, dropout);
      states = next.states;
      return next.projected;
    });
    return { states, cache: { keysAndValues, positions: oneBased } };
  }

  logits(states: Tensor, shortlist?: Shortlist): Tensor {
    const normed = this.decoderNorm.forward(states);
    return this.output.forward(
      this.shape.tied ? normed.mul(this.shape.width ** -0.5) : normed,
      shortlist,
    );
  }
}
