import { type Dropout, noDropout, type Tensor } from "../../backend/ops.js";
import type { Shortlist } from "../../nn/layers.js";
import { START } from "../../tokenizer/tokens.js";
import type { TrainingContext } from "../model.js";
import type { EncodedSource } from "./backbone.js";
import type { RelaxedTokens } from "./relaxation.js";
import type { DecoderState, Memory, Seq2Seq } from "./seq2seq.js";

/** The LSTM as a backbone: its decoder unrolled for training. */
export class Seq2SeqEncodedSource implements EncodedSource {
  constructor(
    private readonly model: Seq2Seq,
    private readonly memory: Memory,
    /** The probability that a step's input is the model's last prediction, not the gold token. */
    private readonly scheduledSampling: number,
    private readonly context: TrainingContext,
    private readonly dropout: Dropout = noDropout,
  ) {}

  teacherForced(target: Tensor, latent: Tensor | undefined, shortlist?: Shortlist): Tensor {
    const { model, memory, dropout } = this;
    const { ops, random } = this.context;
    const driveOf = (tokens: Tensor): Tensor =>
      model.drive(dropout(model.words.forward(tokens)), latent);
    let state = model.start(memory);
    const states = ops.unbind(driveOf(target.slice(1, 0, -1))).map((gold, step): DecoderState => {
      const guessing = step > 0 && random.uniform() < this.scheduledSampling;
      state = model.advance(
        memory,
        state,
        guessing ? driveOf(ops.argmax(model.logits([state]))).squeeze(1) : gold,
      );
      return state;
    });
    return model.logits(states, shortlist, dropout);
  }

  freeRun(
    steps: number,
    latent: Tensor | undefined,
    pick: (logits: Tensor) => RelaxedTokens,
  ): RelaxedTokens[] {
    const { model, memory } = this;
    const { ops } = this.context;
    const [rows] = ops.shape(memory.mean);
    let embedded = model.words.forward(
      ops.constant({ data: new Int32Array(rows).fill(START), shape: [rows, 1] }),
    );
    let state = model.start(memory);
    return Array.from({ length: steps }, () => {
      state = model.advance(memory, state, model.drive(embedded, latent).squeeze(1));
      const token = pick(model.logits([state]));
      embedded = token.embed(model.words.table);
      return token;
    });
  }

  firstRows(rows: number): EncodedSource {
    const { states, bias, mean } = this.memory;
    const memory = {
      states: states.slice(0, 0, rows),
      bias: bias.slice(0, 0, rows),
      mean: mean.slice(0, 0, rows),
    };
    // The word-level loss is defined on the gold prefix.
    return new Seq2SeqEncodedSource(this.model, memory, 0, this.context);
  }
}
