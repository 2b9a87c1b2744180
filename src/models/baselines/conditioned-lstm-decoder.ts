import type { Dropout, Noise, Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import type { Tree } from "../../backend/tree.js";
import { Embedding } from "../../nn/layers.js";
import { type Conditioning, LstmDecoder, type LstmDecoderSettings } from "../../nn/lstm-decoder.js";
import type { LstmState } from "../../nn/recurrent.js";
import type { Model, StepInput } from "../model.js";

/** An LSTM decoder without attention. Subclasses encode the source into its conditioning. */
export abstract class ConditionedLstmDecoder<Memory extends Tree>
  implements Model<Memory, LstmState[]>
{
  abstract readonly noiseWidth: number;
  readonly stepsInParallel = false;
  readonly words: Embedding;
  readonly decoder: LstmDecoder;
  private readonly wordScale: number;

  constructor(
    readonly tree: ParameterTree,
    settings: LstmDecoderSettings,
    sizes: { vocabulary: number; conditionWidth?: number },
  ) {
    this.words = new Embedding(tree.child("words"), sizes.vocabulary, settings.wordWidth);
    this.decoder = new LstmDecoder(tree.child("decoder"), this.words, settings, sizes);
    this.wordScale = settings.wordScale;
  }

  abstract read(source: Tensor): Memory;

  /** For generation, with standard normal noise [rows, noiseWidth]. */
  abstract conditioningOf(memory: Memory, noise: Tensor): Conditioning;

  encode(source: Tensor): { memory: Memory; cache: LstmState[] } {
    return { memory: this.read(source), cache: this.decoder.blankState(source) };
  }

  step(input: StepInput<Memory, LstmState[]>): { logits: Tensor; cache: LstmState[] } {
    const { memory, cache, noise, tokens, positions } = input;
    return this.decoder.step(cache, tokens, this.conditioningOf(memory, noise), positions.equal(0));
  }

  protected embed(tokens: Tensor): Tensor {
    return this.words.forward(tokens).mul(this.wordScale);
  }
}

/** Zeroes whole embeddings of [rows, length, width], so that the decoder must use its latent. */
export function wordDropout(noise: Noise, rate: number): Dropout {
  const dropout = noise.dropout(rate);
  return (embedded) =>
    embedded.mul(dropout(embedded.slice(2, 0, 1).zerosLike().add(1)).greaterThan(0));
}
