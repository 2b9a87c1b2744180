import { z } from "zod";
import type { Ops, Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { type Gaussian, GaussianHead } from "../../nn/gaussian.js";
import { RmsNorm } from "../../nn/layers.js";
import { paddingMask } from "../../nn/masks.js";
import { BiLstm, type BiLstmSettings, biLstm, maskedMean } from "../../nn/recurrent.js";
import { PairClassifier, probabilityOfSame } from "./pair-classifier.js";

export const headSettings = {
  /** 0 removes the latent, and with it the syntactic encoder and the adversary. */
  latentWidth: z.int().nonnegative(),
  syntactic: biLstm,
  adversaryReads: z.enum(["encoding", "latent"]),
  /** null removes the discriminator, and with it both consistency losses. */
  discriminator: biLstm.nullable(),
};

/** The backbone's word vectors. Pretrained ones saturate an LSTM unless `normalised`. */
export interface WordVectors {
  width: number;
  normalised: boolean;
}

/** A mean-pooled BiLSTM: one vector for a sentence. */
export class PooledEncoder {
  readonly width: number;
  private readonly norm: RmsNorm | undefined;
  private readonly lstm: BiLstm;
  private readonly ops: Ops;

  constructor(tree: ParameterTree, words: WordVectors, settings: BiLstmSettings) {
    this.ops = tree.ops;
    this.norm = words.normalised ? new RmsNorm(tree.child("norm"), words.width) : undefined;
    this.lstm = new BiLstm(tree, words.width, settings);
    this.width = this.lstm.width;
  }

  ofEmbeddings(embedded: Tensor, mask: Tensor): Tensor {
    return maskedMean(this.lstm.forward(this.norm?.forward(embedded) ?? embedded, mask), mask);
  }

  ofTokens(table: Tensor, tokens: Tensor): Tensor {
    return this.ofEmbeddings(this.ops.embedding(table, tokens), paddingMask(tokens));
  }
}

/** Encodes a sentence's syntax into the posterior of the latent. */
export class SyntacticEncoder {
  readonly encoder: PooledEncoder;
  readonly posterior: GaussianHead;

  constructor(
    readonly tree: ParameterTree,
    words: WordVectors,
    settings: BiLstmSettings,
    readonly latentWidth: number,
  ) {
    this.encoder = new PooledEncoder(tree.child("encoder"), words, settings);
    this.posterior = new GaussianHead(tree.child("posterior"), this.encoder.width, latentWidth);
  }

  posteriorOf(table: Tensor, tokens: Tensor): Gaussian {
    return this.posterior.forward(this.encoder.ofTokens(table, tokens));
  }
}

/** Tells whether two sentences mean the same. */
export class Discriminator {
  readonly encoder: PooledEncoder;
  readonly classifier: PairClassifier;

  constructor(
    readonly tree: ParameterTree,
    words: WordVectors,
    settings: BiLstmSettings,
  ) {
    this.encoder = new PooledEncoder(tree.child("encoder"), words, settings);
    this.classifier = new PairClassifier(tree.child("classifier"), this.encoder.width);
  }

  /** [rows] */
  probabilityOfSame(table: Tensor, first: Tensor, second: Tensor): Tensor {
    return probabilityOfSame(
      this.classifier.logits(
        this.encoder.ofTokens(table, first),
        this.encoder.ofTokens(table, second),
      ),
    );
  }
}

/** The latent's encoder, and the adversary that penalises semantic information in it. */
export interface LatentHeads {
  syntax: SyntacticEncoder;
  adversary: PairClassifier;
  /** Whether the adversary reads the pooled encoding of a sentence, or a latent sampled from it. */
  adversaryReads: "encoding" | "latent";
}

/** What SCSVED adds to a backbone. An absent head's terms are left out of the loss. */
export interface Heads {
  form?: LatentHeads;
  discriminator?: Discriminator;
}

export function buildHeads(
  tree: ParameterTree,
  words: WordVectors,
  {
    latentWidth,
    syntactic,
    adversaryReads,
    discriminator,
  }: z.infer<z.ZodObject<typeof headSettings>>,
): Heads {
  const heads: Heads = {};
  if (latentWidth > 0) {
    const syntax = new SyntacticEncoder(tree.child("syntactic"), words, syntactic, latentWidth);
    const width = adversaryReads === "encoding" ? syntax.encoder.width : latentWidth;
    heads.form = {
      syntax,
      adversary: new PairClassifier(tree.child("adversary"), width),
      adversaryReads,
    };
  }
  if (discriminator)
    heads.discriminator = new Discriminator(tree.child("discriminator"), words, discriminator);
  return heads;
}
