import { z } from "zod";
import {
  type Dropout,
  type LstmWeights,
  noDropout,
  type Ops,
  type Tensor,
} from "../backend/ops.js";
import { filled, type ParameterTree, uniform } from "../backend/parameters.js";

function lstmWeights(tree: ParameterTree, inputs: number, width: number): LstmWeights {
  const initialiser = uniform(1 / Math.sqrt(width));
  return {
    width,
    input: tree.add("input", [4 * width, inputs], initialiser),
    hidden: tree.add("hidden", [4 * width, width], initialiser),
    bias: tree.add("bias", [4 * width], filled(0)),
  };
}

/** The width is that of each direction. */
export const biLstm = z.strictObject({ layers: z.int().positive(), width: z.int().positive() });
export type BiLstmSettings = z.infer<typeof biLstm>;

export class BiLstm {
  /** The width of both directions together. */
  readonly width: number;
  private readonly layers: { forwards: LstmWeights; backwards: LstmWeights }[];
  private readonly ops: Ops;

  constructor(tree: ParameterTree, inputs: number, { layers, width }: BiLstmSettings) {
    this.ops = tree.ops;
    this.width = 2 * width;
    this.layers = Array.from({ length: layers }, (_, layer) => {
      const direction = (name: string): LstmWeights =>
        lstmWeights(tree.child(layer).child(name), layer === 0 ? inputs : 2 * width, width);
      return { forwards: direction("forwards"), backwards: direction("backwards") };
    });
  }

  /**
   * `mask` [rows, length] is 1 at real steps, which come first. Padding does not affect them.
   * `start` [rows, both widths], if given, is every layer's initial hidden state.
   */
  forward(input: Tensor, mask: Tensor, start?: Tensor): Tensor {
    const { ops } = this;
    const lengths = mask.sum(1);
    const [ahead, behind] = start?.split(2) ?? [];
    return this.layers.reduce((states, { forwards, backwards }) => {
      const fromTheEnd = ops.reverse(
        ops.lstm(ops.reverse(states, lengths), backwards, behind),
        lengths,
      );
      return ops.concat([ops.lstm(states, forwards, ahead), fromTheEnd], 2);
    }, input);
  }

  /** [rows, both widths]: each direction's state when it has read everything. */
  finalState(input: Tensor, mask: Tensor, start?: Tensor): Tensor {
    const [forwards, backwards] = this.forward(input, mask, start).split(2);
    return this.ops.concat(
      [lastStep(this.ops, forwards, mask), backwards.slice(1, 0, 1).squeeze(1)],
      1,
    );
  }
}

/** Each is [rows, width]. */
export type LstmState = { hidden: Tensor; cell: Tensor };

/** Maps a layer's output and `input` to the next layer's input, for residuals or attention. */
export type Connection = (hidden: Tensor, input: Tensor, layer: number) => Tensor;

/** A layer's gates [rows, 4·width] before their nonlinearities. */
type Gates = (input: Tensor, hidden: Tensor, layer: number) => Tensor;

const direct: Connection = (hidden) => hidden;

/** Advances stacked LSTMs by one step, on input [rows, in]. */
export function stepLayers(
  input: Tensor,
  previous: LstmState[],
  gates: Gates,
  connect: Connection = direct,
): { output: Tensor; states: LstmState[] } {
  let output = input;
  const states = previous.map((state, layer) => {
    const [write, forget, update, read] = gates(output, state.hidden, layer).split(4);
    const cell = forget.sigmoid().mul(state.cell).add(write.sigmoid().mul(update.tanh()));
    const hidden = read.sigmoid().mul(cell.tanh());
    output = connect(hidden, output, layer);
    return { hidden, cell };
  });
  return { output, states };
}

/** LSTMs that run forwards, over a whole sequence or a step at a time. */
export class LstmStack {
  readonly layers: LstmWeights[];
  private readonly ops: Ops;

  constructor(
    tree: ParameterTree,
    inputs: number,
    { layers, width }: { layers: number; width: number },
  ) {
    this.ops = tree.ops;
    this.layers = Array.from({ length: layers }, (_, at) =>
      lstmWeights(tree.child(at), at === 0 ? inputs : width, width),
    );
  }

  /** Runs over input [rows, length, in], from each layer's hidden state [rows, width]. */
  forward(input: Tensor, starts: Tensor[], connect: Connection = direct): Tensor {
    return this.layers.reduce(
      (below, weights, at) => connect(this.ops.lstm(below, weights, starts[at]), below, at),
      input,
    );
  }

  step(
    input: Tensor,
    previous: LstmState[],
    connect?: Connection,
    dropout: Dropout = noDropout,
  ): ReturnType<typeof stepLayers> {
    const { ops, layers } = this;
    const gates: Gates = (below, hidden, at) =>
      ops
        .linear(dropout(below), layers[at].input, layers[at].bias)
        .add(ops.linear(hidden, layers[at].hidden));
    return stepLayers(input, previous, gates, connect);
  }
}

/** The last real step of states [rows, length, width]. */
export function lastStep(ops: Ops, states: Tensor, mask: Tensor): Tensor {
  return ops.reverse(states, mask.sum(1)).slice(1, 0, 1).squeeze(1);
}

/** The mean of states [rows, length, width] over the real steps. */
export function maskedMean(states: Tensor, mask: Tensor): Tensor {
  // A matmul, as ONNX Runtime's sum over a middle axis rounds differently for a single row.
  return mask.unsqueeze(1).matmul(states).squeeze(1).div(mask.sum(1).unsqueeze(1));
}
