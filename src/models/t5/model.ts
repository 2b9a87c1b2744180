import { z } from "zod";
import { noDropout, type Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { Linear } from "../../nn/layers.js";
import type { Model, Sizes, StepInput } from "../model.js";
import { buildHeads, type Heads, headSettings } from "../scsved/heads.js";
import { probabilityOfSame } from "../scsved/pair-classifier.js";
import { JudgeHead } from "./judge-head.js";
import { t5Shape } from "./layers.js";
import { type Cache, type Memory, T5 } from "./t5.js";

export const scsvedT5Settings = z
  .strictObject({
    t5: t5Shape,
    frozenLayers: z.int().nonnegative(),
    /** 0 removes the judge. */
    judgeLayers: z.int().nonnegative(),
    /** Scales the latent's projection to the magnitude of T5's embeddings. */
    latentScale: z.number().positive(),
    ...headSettings,
  })
  .refine(
    ({ t5, frozenLayers, judgeLayers }) => frozenLayers + judgeLayers <= t5.encoderLayers,
    "frozenLayers and judgeLayers together cannot exceed t5.encoderLayers",
  )
  .refine(
    ({ frozenLayers, judgeLayers }) => judgeLayers === 0 || frozenLayers > 0,
    "a judge needs frozenLayers",
  );
export type ScsvedT5Settings = z.infer<typeof scsvedT5Settings>;

/** SCSVED's method on T5: the latent is projected, and added to every input of the decoder. */
export class ScsvedT5 implements Model<Memory, Cache> {
  readonly noiseWidth: number;
  readonly stepsInParallel = true;
  readonly sharesMemory = true;
  readonly t5: T5;
  readonly heads: Heads;
  readonly fromLatent: Linear | undefined;
  readonly judgeHead: JudgeHead | undefined;
  readonly judge: Model["judge"];
  readonly noiseLike: Model["noiseLike"];
  private readonly latentScale: number;

  constructor(tree: ParameterTree, settings: ScsvedT5Settings, sizes: Sizes) {
    const { t5: shape, latentWidth, judgeLayers } = settings;
    this.noiseWidth = latentWidth;
    this.latentScale = settings.latentScale;
    this.t5 = new T5(tree.child("t5"), shape, settings.frozenLayers, sizes);
    this.heads = buildHeads(tree, { width: shape.width, normalised: true }, settings);
    const { form } = this.heads;
    this.noiseLike =
      form && ((_, exemplar) => form.syntax.posteriorOf(this.t5.words.table, exemplar));
    if (latentWidth > 0)
      this.fromLatent = new Linear(tree.child("fromLatent"), latentWidth, shape.width, {
        bias: false,
      });
    if (judgeLayers > 0) {
      const judge = new JudgeHead(tree.child("judge"), this.t5, shape, judgeLayers);
      this.judgeHead = judge;
      this.judge = (first, second) => probabilityOfSame(judge.logits(first, second, noDropout));
    }
  }

  /** The decoder's input, for embedded tokens [rows, length, width] and a latent [rows, latent]. */
  withLatent(embedded: Tensor, latent: Tensor | undefined): Tensor {
    if (!this.fromLatent || !latent) return embedded;
    return embedded.add(this.fromLatent.forward(latent).mul(this.latentScale).unsqueeze(1));
  }

  encode(source: Tensor): { memory: Memory; cache: Cache } {
    return this.t5.start(source);
  }

  step(input: StepInput<Memory, Cache>): { logits: Tensor; cache: Cache } {
    const { t5 } = this;
    const { memory, queriesBySource, cache, noise, tokens, positions } = input;
    const embedded = this.withLatent(t5.words.forward(tokens), noise);
    const decoded = t5.decode(
      { ...memory, queriesBySource },
      cache,
      embedded,
      positions,
      noDropout,
    );
    return { logits: t5.logits(decoded.states), cache: decoded.cache };
  }
}
