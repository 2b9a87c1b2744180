import { type Dropout, noDropout, type Ops, type Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { type Embedding, Linear, OutputLayer, type Shortlist } from "../../nn/layers.js";
import { paddingBias, paddingMask } from "../../nn/masks.js";
import {
  BiLstm,
  type BiLstmSettings,
  type LstmState,
  maskedMean,
  stepLayers,
} from "../../nn/recurrent.js";

export interface Seq2SeqSettings {
  wordWidth: number;
  /** Scales the LSTMs' input embeddings, since a table tied to the output has small values. */
  wordScale: number;
  semantic: BiLstmSettings;
  /** The layers divide the width of the semantic states equally. */
  decoderLayers: number;
  latentWidth: number;
  attention: boolean;
  /** Predicts from the state and the context together, through the embedding table. */
  tiedReadout: boolean;
}

/** states [rows, length, width], bias [rows, 1, length], mean [rows, width] */
export type Memory = { states: Tensor; bias: Tensor; mean: Tensor };
/** `context` [rows, width] is the attention output for these states, and the next step's input. */
export type DecoderState = { layers: LstmState[]; context: Tensor };

/** The semantic encoder and the attentive LSTM decoder of Chen et al. (2020). */
export class Seq2Seq {
  readonly words: Embedding;
  private readonly ops: Ops;
  private readonly encoder: BiLstm;
  private readonly fromWord: Linear;
  private readonly fromLatent: Linear | undefined;
  private readonly recurrences: Linear[];
  private readonly readout: Linear | undefined;
  private readonly output: OutputLayer;

  constructor(
    readonly tree: ParameterTree,
    words: Embedding,
    private readonly settings: Seq2SeqSettings,
    vocabulary: number,
  ) {
    const { wordWidth, latentWidth, decoderLayers, tiedReadout } = settings;
    this.ops = tree.ops;
    this.words = words;
    this.encoder = new BiLstm(tree.child("semantic"), wordWidth, settings.semantic);
    const contextWidth = this.encoder.width;
    const width = contextWidth / decoderLayers;

    // The first layer's input is [context; word; latent]. Word and latent are projected
    // separately, so that training can compute those projections for all steps at once.
    const fanIn = contextWidth + wordWidth + latentWidth + width;
    const projection = (name: string, inputs: number): Linear =>
      new Linear(tree.child(name), inputs, 4 * width, { bias: false, fanIn });
    this.fromWord = projection("fromWord", wordWidth);
    this.fromLatent = latentWidth > 0 ? projection("fromLatent", latentWidth) : undefined;
    this.recurrences = Array.from(
      { length: decoderLayers },
      (_, layer) =>
        new Linear(
          tree.child("decoder").child(layer),
          (layer === 0 ? contextWidth : width) + width,
          4 * width,
        ),
    );
    this.readout = tiedReadout
      ? new Linear(tree.child("readout"), width + contextWidth, wordWidth)
      : undefined;
    this.output = new OutputLayer(
      tree.child("output"),
      width,
      vocabulary,
      tiedReadout ? words : undefined,
    );
  }

  encode(source: Tensor, dropout: Dropout = noDropout): Memory {
    const mask = paddingMask(source);
    const states = this.encoder.forward(
      dropout(this.words.forward(source).mul(this.settings.wordScale)),
      mask,
    );
    return { states, bias: paddingBias(mask), mean: maskedMean(states, mask) };
  }

  start(memory: Memory): DecoderState {
    const layers = memory.mean
      .split(this.recurrences.length)
      .map((hidden) => ({ hidden, cell: hidden.zerosLike() }));
    return { layers, context: this.attend(memory, layers) };
  }

  /** Gate inputs [rows, length, gates] from embeddings [rows, length, word] and the latent. */
  drive(embedded: Tensor, latent: Tensor | undefined): Tensor {
    const gates = this.fromWord.forward(embedded.mul(this.settings.wordScale));
    return this.fromLatent && latent
      ? gates.add(this.fromLatent.forward(latent).unsqueeze(1))
      : gates;
  }

  /** One step, given its `drive` [rows, gates]. */
  advance(memory: Memory, state: DecoderState, drive: Tensor): DecoderState {
    const { states: layers } = stepLayers(state.context, state.layers, (below, hidden, layer) => {
      const gates = this.recurrences[layer].forward(this.ops.concat([below, hidden], 1));
      return layer === 0 ? gates.add(drive) : gates;
    });
    return { layers, context: this.attend(memory, layers) };
  }

  /** [rows, steps, vocabulary], for the states after each step. */
  logits(states: DecoderState[], shortlist?: Shortlist, dropout: Dropout = noDropout): Tensor {
    const { ops, readout } = this;
    const top = ops.stack(
      states.map(({ layers }) => layers[layers.length - 1].hidden),
      1,
    );
    if (!readout) return this.output.forward(dropout(top), shortlist);
    const contexts = states.map(({ context }) => context);
    return this.output.forward(
      readout.forward(dropout(ops.concat([top, ops.stack(contexts, 1)], 2))),
      shortlist,
    );
  }

  private attend({ states, bias, mean }: Memory, layers: LstmState[]): Tensor {
    if (!this.settings.attention) return mean;
    const hiddens = layers.map(({ hidden }) => hidden);
    const query = hiddens.length === 1 ? hiddens[0] : this.ops.concat(hiddens, 1);
    // scores: [rows, 1, length]
    const scores = states.matmul(query.unsqueeze(2)).permute([0, 2, 1]).add(bias);
    return scores.softmax().matmul(states).squeeze(1);
  }
}
