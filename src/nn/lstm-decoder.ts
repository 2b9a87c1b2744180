import { z } from "zod";
import { type Dropout, noDropout, type Ops, type Tensor } from "../backend/ops.js";
import type { ParameterTree } from "../backend/parameters.js";
import { type Embedding, Linear, OutputLayer, type Shortlist } from "./layers.js";
import { LstmStack, type LstmState } from "./recurrent.js";

const size = z.int().positive();

export const lstmDecoderSettings = {
  wordWidth: size,
  /** Scales the LSTMs' input embeddings, since a table tied to the output has small values. */
  wordScale: z.number().positive(),
  decoder: z.strictObject({ layers: size, width: size }),
  /** Predicts through the embedding table. */
  tiedReadout: z.boolean(),
};
export type LstmDecoderSettings = z.infer<z.ZodObject<typeof lstmDecoderSettings>>;

/** The inputs that condition a decoder without attention. */
export interface Conditioning {
  /** [rows, layers × width]: the layers' first hidden states. */
  start: Tensor;
  /** [rows, conditionWidth], concatenated to every token's embedding. */
  condition?: Tensor;
}

/** A stack of LSTMs that writes a sentence without attention. */
export class LstmDecoder {
  /** The width of `Conditioning.start`. */
  readonly stateWidth: number;
  private readonly ops: Ops;
  private readonly stack: LstmStack;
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
    this.stack = new LstmStack(tree, wordWidth + conditionWidth, settings.decoder);
    this.zeros = tree.constant({ data: new Float32Array(width), shape: [1, width] });
    this.readout = tiedReadout ? new Linear(tree.child("readout"), width, wordWidth) : undefined;
    this.output = new OutputLayer(
      tree.child("output"),
      width,
      vocabulary,
      tiedReadout ? words : undefined,
    );
  }

  /** Logits [rows, length − 1, vocabulary] for each token of `target` after its start marker. */
  teacherForced(
    target: Tensor,
    conditioning: Conditioning,
    dropout: Dropout = noDropout,
    shortlist?: Shortlist,
  ): Tensor {
    const starts = conditioning.start.split(this.stack.layers.length);
    const input = this.inputOf(target.slice(1, 0, -1), conditioning, dropout);
    return this.logits(this.stack.forward(input, starts), shortlist);
  }

  /** Zeros, with a row for each of `tokens` [rows, length]. */
  blankState(tokens: Tensor): LstmState[] {
    const zeros = (): Tensor => this.zeros.broadcast(tokens.slice(1, 0, 1)).zerosLike();
    return this.stack.layers.map(() => ({ hidden: zeros(), cell: zeros() }));
  }

  /** Reads tokens [rows, 1]. `isFirst` is 1 where the state is still blank, and else 0. */
  step(
    state: LstmState[],
    tokens: Tensor,
    conditioning: Conditioning,
    isFirst: Tensor | number,
  ): { logits: Tensor; cache: LstmState[] } {
    const starts = conditioning.start.split(this.stack.layers.length);
    const input = this.inputOf(tokens, conditioning, noDropout).squeeze(1);
    const started = state.map(({ hidden, cell }, layer) => ({
      hidden: hidden.add(starts[layer].mul(isFirst)),
      cell,
    }));
    const { output, states } = this.stack.step(input, started);
    return { logits: this.logits(output.unsqueeze(1)), cache: states };
  }

  private inputOf(tokens: Tensor, { condition }: Conditioning, dropout: Dropout): Tensor {
    const embedded = dropout(this.words.forward(tokens).mul(this.settings.wordScale));
    if (!condition) return embedded;
    const atEveryStep = condition.unsqueeze(1).broadcast(tokens.unsqueeze(2));
    return this.ops.concat([embedded, atEveryStep], 2);
  }

  private logits(states: Tensor, shortlist?: Shortlist): Tensor {
    return this.output.forward(this.readout?.forward(states) ?? states, shortlist);
  }
}
