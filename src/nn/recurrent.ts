import type { LstmWeights, Ops, Tensor } from "../tensor/ops.js";
import { filled, type ParameterTree, uniform } from "../tensor/parameters.js";
import { complement, hiding } from "./masks.js";

function lstmWeights(tree: ParameterTree, inputs: number, width: number): LstmWeights {
  const initialiser = uniform(1 / Math.sqrt(width));
  return {
    width,
    input: tree.add("input", [4 * width, inputs], initialiser),
    hidden: tree.add("hidden", [4 * width, width], initialiser),
    bias: tree.add("bias", [4 * width], filled(0)),
  };
}

export interface BiLstmSettings {
  layers: number;
  /** Of each direction. */
  width: number;
}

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

  /** `present` [rows, length] is 1 at real steps, which come first. Padding never reaches a real step's state. */
  forward(input: Tensor, present: Tensor): Tensor {
    const { ops } = this;
    const lengths = present.sum(1);
    return this.layers.reduce((states, { forwards, backwards }) => {
      const fromTheEnd = ops.reverse(ops.lstm(ops.reverse(states, lengths), backwards), lengths);
      return ops.concat([ops.lstm(states, forwards), fromTheEnd], 2);
    }, input);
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

/** The mean of states [rows, length, width] over the real steps. */
export function meanOverSteps(states: Tensor, present: Tensor): Tensor {
  return states.mul(present.unsqueeze(2)).sum(1).div(present.sum(1).unsqueeze(1));
}

/** What to add to scores [rows, 1, length] over the steps, so that padding gets no weight. */
export function stepBias(present: Tensor): Tensor {
  return hiding(complement(present)).unsqueeze(1);
}
