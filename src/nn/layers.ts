import type { Ops, Tensor } from "../backend/ops.js";
import { filled, normal, type ParameterTree, uniform } from "../backend/parameters.js";
import { LowRankAdapter } from "./adapter.js";

export interface LinearOptions {
  bias?: boolean;
  /** The width of the whole input, where this layer is one of several whose outputs are summed. */
  fanIn?: number;
}

export class Linear {
  readonly weight: Tensor;
  readonly bias: Tensor | undefined;
  private readonly adapter: LowRankAdapter | undefined;
  private readonly ops: Ops;

  constructor(
    tree: ParameterTree,
    inputs: number,
    outputs: number,
    { bias = true, fanIn = inputs }: LinearOptions = {},
  ) {
    this.ops = tree.ops;
    this.weight = tree.add("weight", [outputs, inputs], uniform(Math.sqrt(6 / (fanIn + outputs))));
    this.bias = bias ? tree.add("bias", [outputs], filled(0)) : undefined;
    if (tree.adapterRank > 0)
      this.adapter = new LowRankAdapter(tree.child("adapter"), inputs, outputs, tree.adapterRank);
  }

  forward(input: Tensor): Tensor {
    const output = this.ops.linear(input, this.weight, this.bias);
    return this.adapter ? output.add(this.adapter.forward(input)) : output;
  }
}

/** Srivastava et al. (2015): a gate chooses between a transformed input and the input itself. */
export class Highway {
  private readonly transform: Linear;
  private readonly gate: Linear;

  constructor(tree: ParameterTree, width: number) {
    this.transform = new Linear(tree.child("transform"), width, width);
    this.gate = new Linear(tree.child("gate"), width, width);
  }

  forward(input: Tensor): Tensor {
    // The offset of −2 makes a newly initialised layer close to the identity.
    const open = this.gate.forward(input).sub(2).sigmoid();
    return input.add(open.mul(this.transform.forward(input).relu().sub(input)));
  }
}

export class Embedding {
  readonly table: Tensor;
  private readonly ops: Ops;

  constructor(tree: ParameterTree, entries: number, width: number, deviation: number = 0.1) {
    this.ops = tree.ops;
    this.table = tree.add("table", [entries, width], normal(deviation));
  }

  forward(ids: Tensor): Tensor {
    return this.ops.embedding(this.table, ids);
  }
}

export class LayerNorm {
  private readonly gain: Tensor;
  private readonly bias: Tensor;
  private readonly ops: Ops;

  constructor(
    tree: ParameterTree,
    width: number,
    private readonly epsilon: number = 1e-5,
  ) {
    this.ops = tree.ops;
    this.gain = tree.add("gain", [width], filled(1));
    this.bias = tree.add("bias", [width], filled(0));
  }

  forward(input: Tensor): Tensor {
    return this.ops.layerNorm(input, this.gain, this.bias, this.epsilon);
  }
}

export class RmsNorm {
  private readonly gain: Tensor;
  private readonly ops: Ops;

  constructor(tree: ParameterTree, width: number) {
    this.ops = tree.ops;
    this.gain = tree.add("gain", [width], filled(1));
  }

  forward(input: Tensor): Tensor {
    return this.ops.rmsNorm(input, this.gain);
  }
}

/** Some tokens of the vocabulary, and what to add to the logit of each. Both are [tokens]. */
export interface Shortlist {
  ids: Tensor;
  offsets: Tensor;
}

/** Scores every token of the vocabulary, with a table of its own or with the embedding's. */
export class OutputLayer {
  private readonly table: Tensor;
  private readonly bias: Tensor;
  private readonly ops: Ops;

  constructor(tree: ParameterTree, width: number, vocabulary: number, tiedTo?: Embedding) {
    this.ops = tree.ops;
    this.table = tiedTo?.table ?? new Linear(tree, width, vocabulary, { bias: false }).weight;
    this.bias = tree.add("bias", [vocabulary], filled(0));
  }

  /** With a shortlist, the last axis holds its tokens only. */
  forward(states: Tensor, shortlist?: Shortlist): Tensor {
    const { ops, table, bias } = this;
    if (!shortlist) return ops.linear(states, table, bias);
    const { ids, offsets } = shortlist;
    return ops.linear(
      states,
      ops.embedding(table, ids),
      ops.embedding(bias.unsqueeze(1), ids).squeeze(1).add(offsets),
    );
  }
}
