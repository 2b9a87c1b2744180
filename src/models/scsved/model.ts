import { z } from "zod";
import type { Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { Embedding } from "../../nn/layers.js";
import { biLstm } from "../../nn/recurrent.js";
import type { Model, Sizes, StepInput } from "../model.js";
import { buildHeads, type Discriminator, headSettings, type LatentHeads } from "./heads.js";
import { type DecoderState, type Memory, Seq2Seq } from "./seq2seq.js";

const size = z.int().positive();

export const scsvedSettings = z
  .strictObject({
    wordWidth: size,
    wordScale: z.number().positive(),
    semantic: biLstm,
    decoderLayers: size,
    attention: z.boolean(),
    tiedReadout: z.boolean(),
    ...headSettings,
  })
  .refine(
    ({ semantic, decoderLayers }) => (2 * semantic.width) % decoderLayers === 0,
    "twice semantic.width must be a multiple of decoderLayers",
  );
export type ScsvedSettings = z.infer<typeof scsvedSettings>;

/** Chen et al. (2020): source states encode meaning; a latent with prior N(0, I) encodes form. */
export class Scsved implements Model<Memory, DecoderState> {
  readonly noiseWidth: number;
  readonly stepsInParallel = false;
  readonly seq2seq: Seq2Seq;
  readonly form: LatentHeads | undefined;
  readonly discriminator: Discriminator | undefined;
  readonly judge: Model["judge"];
  readonly noiseLike: Model["noiseLike"];

  constructor(tree: ParameterTree, settings: ScsvedSettings, { vocabulary }: Sizes) {
    const { wordWidth, latentWidth } = settings;
    const words = new Embedding(tree.child("words"), vocabulary, wordWidth);
    this.noiseWidth = latentWidth;
    this.seq2seq = new Seq2Seq(tree.child("seq2seq"), words, settings, vocabulary);
    const { form, discriminator } = buildHeads(
      tree,
      { width: wordWidth, normalised: false },
      settings,
    );
    this.form = form;
    this.noiseLike = form && ((_, exemplar) => form.syntax.posteriorOf(words.table, exemplar));
    this.discriminator = discriminator;
    this.judge =
      discriminator &&
      ((first, second) => discriminator.probabilityOfSame(words.table, first, second));
  }

  encode(source: Tensor): { memory: Memory; cache: DecoderState } {
    const memory = this.seq2seq.encode(source);
    return { memory, cache: this.seq2seq.start(memory) };
  }

  step({ memory, cache, noise, tokens }: StepInput<Memory, DecoderState>): {
    logits: Tensor;
    cache: DecoderState;
  } {
    const { seq2seq } = this;
    const state = seq2seq.advance(
      memory,
      cache,
      seq2seq.drive(seq2seq.words.forward(tokens), noise).squeeze(1),
    );
    return { logits: seq2seq.logits([state]), cache: state };
  }
}
