import { z } from "zod";
import type { LstmWeights, Ops, Tensor } from "../tensor/ops.js";
import { filled, type ParameterTree, uniform } from "../tensor/parameters.js";
import { complement, hiding } from "./masks.js";

export function lstmWeights(tree: ParameterTree, inputs: number, width: number): LstmWeights {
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
  /** Of both directions together. */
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
   * `present` [rows, length] is 1 at real steps, which come first. Padding never reaches a real step's state.
   * Every layer begins from `start` [rows, both widths], if there is one.
   */
  forward(input: Tensor, present: Tensor, start?: Tensor): Tensor {
    const { ops } = this;
    const lengths = present.sum(1);
    const [ahead, behind] = start?.split(2) ?? [];
    return this.layers.reduce((states, { forwards, backwards }) => {
      const fromTheEnd = ops.reverse(ops.lstm(ops.reverse(states, lengths), backwards, behind), lengths);
      return ops.concat([ops.lstm(states, forwards, ahead), fromTheEnd], 2);
    }, input);
  }

  /** [rows, both widths]: each direction's state when it has read everything. */
  finalState(input: Tensor, present: Tensor, start?: Tensor): Tensor {
    const [forwards, backwards] = this.forward(input, present, start).split(2);
    return this.ops.concat([lastStep(this.ops, forwards, present), backwards.slice(1, 0, 1).squeeze(1)], 1);
  }
}

/** Each is [rows, width]. */
export type LstmState = { hidden: Tensor; cell: Tensor };

/** Advances an LSTM by one step, given its gates [rows, 4·width] before their nonlinearities. */
export function lstmStep(gates: Tensor, previousCell: Tensor): LstmState {
  const [input, forget, update, output] = gates.split(4);
  const cell = forget.sigmoid().mul(previousCell).add(input.sigmoid().mul(update.tanh()));
  return { hidden: output.sigmoid().mul(cell.tanh()), cell };
}

/** One step of what `Ops.lstm` does, on input [rows, in]. */
export function lstmCell(ops: Ops, weights: LstmWeights, input: Tensor, { hidden, cell }: LstmState): LstmState {
  return lstmStep(ops.linear(input, weights.input, weights.bias).add(ops.linear(hidden, weights.hidden)), cell);
}

/** The last real step of states [rows, length, width]. */
export function lastStep(ops: Ops, states: Tensor, present: Tensor): Tensor {
  return ops.reverse(states, present.sum(1)).slice(1, 0, 1).squeeze(1);
}

/** The mean of states [rows, length, width] over the real steps. */
export function meanOverSteps(states: Tensor, present: Tensor): Tensor {
  // A product, because ONNX Runtime's sum over a middle axis rounds differently for one row than for several.
  return present.unsqueeze(1).matmul(states).squeeze(1).div(present.sum(1).unsqueeze(1));
}

/** What to add to scores [rows, 1, length] over the steps, so that padding gets no weight. */
export function stepBias(present: Tensor): Tensor {
  return hiding(complement(present)).unsqueeze(1);
}
