import { z } from "zod";
import type { Tensor } from "../../../backend/ops.js";
import type { ParameterTree } from "../../../backend/parameters.js";
import { GaussianHead, sample } from "../../../nn/gaussian.js";
import { Embedding, Highway, Linear } from "../../../nn/layers.js";
import type { Conditioning } from "../../../nn/lstm-decoder.js";
import { paddingMask } from "../../../nn/masks.js";
import { BiLstm, biLstm } from "../../../nn/recurrent.js";
import type { Sizes } from "../../model.js";
import { VaeSvg, vaeSvgSettings } from "../vae-svg.js";

export const gapSettings = vaeSvgSettings.safeExtend({
  highwayLayers: z.int().nonnegative(),
  critic: biLstm,
});
export type GapSettings = z.infer<typeof gapSettings>;

/** Predicts, at each token, whether the sentence is real and the expected return. */
export class Critic {
  private readonly words: Embedding;
  private readonly encoder: BiLstm;
  private readonly verdict: Linear;
  readonly baseline: Linear;

  constructor(
    readonly tree: ParameterTree,
    { wordWidth, critic }: GapSettings,
    vocabulary: number,
  ) {
    this.words = new Embedding(tree.child("words"), vocabulary, wordWidth, 1);
    this.encoder = new BiLstm(tree.child("encoder"), wordWidth, critic);
    this.verdict = new Linear(tree.child("verdict"), this.encoder.width, 2);
    this.baseline = new Linear(tree.child("baseline"), this.encoder.width, 1);
  }

  /** The log-probabilities [rows, length] that each token is real and that it is generated. */
  read(tokens: Tensor): { states: Tensor; real: Tensor; generated: Tensor } {
    const states = this.encoder.forward(this.words.forward(tokens), paddingMask(tokens));
    const [real, generated] = this.verdict.forward(states).toFloat().logSoftmax().split(2);
    return { states, real: real.squeeze(2), generated: generated.squeeze(2) };
  }
}

/** Yang et al. (2019): VAE-SVG with a second, source-only latent that is used to generate. */
export class Gap extends VaeSvg {
  readonly critic: Critic;
  private readonly highways: Highway[];
  private readonly sourceHead: GaussianHead;

  constructor(tree: ParameterTree, settings: GapSettings, sizes: Sizes) {
    super(tree, settings, sizes);
    this.highways = Array.from(
      { length: settings.highwayLayers },
      (_, layer) => new Highway(tree.child("highway").child(layer), settings.wordWidth),
    );
    this.sourceHead = new GaussianHead(
      tree.child("sourceHead"),
      this.decoder.stateWidth,
      settings.latentWidth,
    );
    this.critic = new Critic(tree.child("critic"), settings, sizes.vocabulary);
  }

  override conditioningOf(ofSource: Tensor, noise: Tensor): Conditioning {
    return { start: ofSource, condition: sample(this.sourceHead.forward(ofSource), noise) };
  }

  protected override embed(tokens: Tensor): Tensor {
    return this.highways.reduce((input, highway) => highway.forward(input), super.embed(tokens));
  }
}
