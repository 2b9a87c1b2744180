import { z } from "zod";
import { type Dropout, type LstmWeights, noDropout, type Ops, type Tensor } from "../tensor/ops.js";
import type { ParameterTree } from "../tensor/parameters.js";
import { type Embedding, Linear, OutputLayer, type Shortlist } from "./layers.js";
import { type LstmState, lstmCell, lstmWeights } from "./recurrent.js";

const size = z.int().positive();

export const lstmDecoderSettings = {
  wordWidth: size,
  /** What the LSTMs' word vectors are multiplied by. A table fit to score the output is too faint an input. */
  wordScale: z.number().positive(),
  decoder: z.strictObject({ layers: size, width: size }),
  /** Predicts through the embedding table. */
  tiedReadout: z.boolean(),
};
export type LstmDecoderSettings = z.infer<z.ZodObject<typeof lstmDecoderSettings>>;

/** All that a decoder without attention knows of what it is to write. */
export interface Steering {
  /** [rows, layers × width]: the layers' first hidden states. */
  start: Tensor;
  /** [rows, conditionWidth], read beside every token. */
  condition?: Tensor;
}

/** A stack of LSTMs that writes a sentence without attention. */
export class LstmDecoder {
  /** Of a steering's `start`. */
  readonly stateWidth: number;
  private readonly ops: Ops;
  private readonly layers: LstmWeights[];
  private readonly zeros: Tensor;
  private readonly readout: Linear | undefined;
  private readonly output: OutputLayer;

  constructor(
    readonly tree: ParameterTree,
    private readonly words: Embedding,
    private readonly settings: LstmDecoderSettings,
    { vocabulary, conditionWidth = 0 }: { vocabulary: number; conditionWidth?: number },
  ) {
    const { wordWidth, tiedReadout } = settings;
    const { layers, width } = settings.decoder;
    this.ops = tree.ops;
    this.stateWidth = layers * width;
    this.layers = Array.from({ length: layers }, (_, layer) =>
      lstmWeights(tree.child(layer), layer === 0 ? wordWidth + conditionWidth : width, width),
    );
    this.zeros = tree.constant({ data: new Float32Array(width), shape: [1, width] });
    this.readout = tiedReadout ? new Linear(tree.child("readout"), width, wordWidth) : undefined;
    this.output = new OutputLayer(tree.child("output"), width, vocabulary, tiedReadout ? words : undefined);
  }

  /** Logits [rows, length − 1, vocabulary] for each token of `target` after its start marker. */
  teacherForced(target: Tensor, steering: Steering, dropout: Dropout = noDropout, shortlist?: Shortlist): Tensor {
    const starts = steering.start.split(this.layers.length);
    const input = this.inputOf(target.slice(1, 0, -1), steering, dropout);
    const states = this.layers.reduce((below, weights, layer) => this.ops.lstm(below, weights, starts[layer]), input);
    return this.logits(states, shortlist);
  }

  /** Zeros, with a row for each of `tokens` [rows, length]. */
  blankState(tokens: Tensor): LstmState[] {
    const zeros = (): Tensor => tokens.slice(1, 0, 1).toFloat().mul(this.zeros);
    return this.layers.map(() => ({ hidden: zeros(), cell: zeros() }));
  }

  /** Reads tokens [rows, 1]. `isFirst` is 1 where the state is still blank, and else 0. */
  step(
    state: LstmState[],
    tokens: Tensor,
    steering: Steering,
    isFirst: Tensor | number,
  ): { logits: Tensor; cache: LstmState[] } {
    const starts = steering.start.split(this.layers.length);
    let below = this.inputOf(tokens, steering, noDropout).squeeze(1);
    const cache = state.map(({ hidden, cell }, layer) => {
      const next = lstmCell(this.ops, this.layers[layer], below, {
        hidden: hidden.add(starts[layer].mul(isFirst)),
        cell,
      });
      below = next.hidden;
      return next;
    });
    return { logits: this.logits(below.unsqueeze(1)), cache };
  }

  private inputOf(tokens: Tensor, { condition }: Steering, dropout: Dropout): Tensor {
    const embedded = dropout(this.words.forward(tokens).mul(this.settings.wordScale));
    if (!condition) return embedded;
    const atEveryStep = tokens.unsqueeze(2).toFloat().mul(0).add(condition.unsqueeze(1));
    return this.ops.concat([embedded, atEveryStep], 2);
  }

  private logits(states: Tensor, shortlist?: Shortlist): Tensor {
    return this.output.forward(this.readout?.forward(states) ?? states, shortlist);
  }
}
