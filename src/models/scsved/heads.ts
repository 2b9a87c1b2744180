import { GaussianHead } from "../../nn/gaussian.js";
import { presence } from "../../nn/masks.js";
import { BiLstm, type BiLstmSettings, meanOverSteps } from "../../nn/recurrent.js";
import type { Ops, Tensor } from "../../tensor/ops.js";
import type { ParameterTree } from "../../tensor/parameters.js";
import { PairClassifier, SAME } from "./pair-classifier.js";

/** A mean-pooled BiLSTM: one vector for a sentence. */
export class PooledEncoder {
  readonly width: number;
  private readonly lstm: BiLstm;
  private readonly ops: Ops;

  constructor(tree: ParameterTree, wordWidth: number, settings: BiLstmSettings) {
    this.ops = tree.ops;
    this.lstm = new BiLstm(tree, wordWidth, settings);
    this.width = this.lstm.width;
  }

  ofEmbeddings(embedded: Tensor, present: Tensor): Tensor {
    return meanOverSteps(this.lstm.forward(embedded, present), present);
  }

  ofTokens(table: Tensor, tokens: Tensor): Tensor {
    return this.ofEmbeddings(this.ops.embedding(table, tokens), presence(tokens));
  }
}

/** Reads the form of a sentence, and gives the posterior of the latent. */
export class SyntacticEncoder {
  readonly encoder: PooledEncoder;
  readonly posterior: GaussianHead;

  constructor(
    readonly tree: ParameterTree,
    wordWidth: number,
    settings: BiLstmSettings,
    readonly latentWidth: number,
  ) {
    this.encoder = new PooledEncoder(tree.child("encoder"), wordWidth, settings);
    this.posterior = new GaussianHead(tree.child("posterior"), this.encoder.width, latentWidth);
  }
}

/** Tells whether two sentences mean the same. */
export class Discriminator {
  readonly encoder: PooledEncoder;
  readonly classifier: PairClassifier;

  constructor(
    readonly tree: ParameterTree,
    wordWidth: number,
    settings: BiLstmSettings,
  ) {
    this.encoder = new PooledEncoder(tree.child("encoder"), wordWidth, settings);
    this.classifier = new PairClassifier(tree.child("classifier"), this.encoder.width);
  }

  /** [rows] */
  probabilityOfSame(table: Tensor, first: Tensor, second: Tensor): Tensor {
    const logits = this.classifier.logits(this.encoder.ofTokens(table, first), this.encoder.ofTokens(table, second));
    return logits
      .softmax()
      .slice(1, SAME, SAME + 1)
      .squeeze(1);
  }
}
