import { z } from "zod";
import { noDropout, type Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { isAdapterParameter } from "../../nn/adapter.js";
import { Embedding } from "../../nn/layers.js";
import { attentionBias, complement } from "../../nn/masks.js";
import { END, START } from "../../tokenizer/tokens.js";
import { CHANGE_LEVELS, type ControlIds } from "../controls.js";
import { dropoutRate, tokenLoss } from "../losses.js";
import type { Architecture, Model, Objective, Packing, Sizes, StepInput } from "../model.js";
import { t5Shape } from "./layers.js";
import { type Cache, type Memory, T5 } from "./t5.js";

/** Brings the controls, which start at zero, to the magnitude of T5's embeddings. */
const CONTROL_SCALE = 16;

export const controlledT5Settings = z.strictObject({
  t5: t5Shape,
  frozenLayers: z.int().nonnegative().default(0),
  styles: z.array(z.string().min(1)).default([]),
  /** Trains low-rank adapters in place of the weights of `base`, which the model does not store. */
  adapter: z
    .strictObject({ rank: z.int().positive(), base: z.string().optional() })
    .nullable()
    .default(null),
});
export type ControlledT5Settings = z.infer<typeof controlledT5Settings>;

/** Whether a model with an adapter stores this parameter. It takes the others from its base. */
export function isStoredWithAdapter(name: string): boolean {
  return isAdapterParameter(name) || name.startsWith("controls.");
}

/**
 * T5 with learned controls. They are added to the decoder's inputs, so one encoding of a source
 * serves every style and amount of change.
 */
export class ControlledT5 implements Model<Memory, Cache> {
  readonly noiseWidth = 0;
  readonly stepsInParallel = true;
  readonly sharesMemory = true;
  readonly styles: string[];
  readonly t5: T5;
  readonly trainable: Tensor[];
  private readonly tables: ControlIds<Embedding>;

  constructor(tree: ParameterTree, settings: ControlledT5Settings, sizes: Sizes) {
    const { t5: shape, styles, adapter, frozenLayers } = settings;
    const controls = tree.child("controls");
    this.styles = styles;
    this.t5 = new T5(tree.child("t5", adapter?.rank), shape, frozenLayers, sizes);
    this.tables = {
      style: new Embedding(controls.child("style"), styles.length + 1, shape.width, 0),
      change: new Embedding(controls.child("change"), CHANGE_LEVELS + 1, shape.width, 0),
    };
    const adapters = [...tree.named()].flatMap(([name, tensor]) =>
      /\.adapter\.(down|up)$/.test(name) ? tensor : [],
    );
    this.trainable = [...(adapter ? adapters : this.t5.learning()), ...controls.tensors()];
  }

  /** The decoder's input, for tokens [rows, length] and controls [rows, length or 1]. */
  embed(tokens: Tensor, { style, change }: ControlIds<Tensor>): Tensor {
    const controls = this.tables.style.forward(style).add(this.tables.change.forward(change));
    return this.t5.words.forward(tokens).add(controls.mul(CONTROL_SCALE));
  }

  encode(source: Tensor): { memory: Memory; cache: Cache } {
    return this.t5.start(source);
  }

  step(input: StepInput<Memory, Cache>): { logits: Tensor; cache: Cache } {
    const { memory, queriesBySource, cache, tokens, positions } = input;
    const embedded = this.embed(tokens, input.controls as ControlIds<Tensor>);
    const shared = { ...memory, queriesBySource };
    const decoded = this.t5.decode(shared, cache, embedded, positions, noDropout);
    return { logits: this.t5.logits(decoded.states), cache: decoded.cache };
  }
}

const lossSettings = z.strictObject({ dropout: dropoutRate });
type LossSettings = z.infer<typeof lossSettings>;

/** Cross-entropy on rows that each hold several targets of one source, end to end. */
function objective(model: ControlledT5, settings: LossSettings): Objective {
  const { t5 } = model;
  return function* (batch, { ops, noise }) {
    const { positions, ...controls } = batch.packing as Packing<Tensor>;
    const dropout = noise.dropout(settings.dropout);
    const previous = batch.target.slice(1, 0, -1);
    // The end of one target stands where the next needs its start marker.
    const tokens = previous.add(
      previous
        .equal(END)
        .toInteger()
        .mul(START - END),
    );
    const starts = ops.positions(tokens).sub(positions); // [rows, length]
    const sameTarget = starts.unsqueeze(1).equal(starts.unsqueeze(2)); // [rows, query, key]
    const { states } = t5.decode(
      t5.encode(batch.source, dropout),
      undefined,
      model.embed(tokens, controls),
      positions,
      dropout,
      attentionBias(complement(sameTarget)).unsqueeze(1),
    );
    const total = tokenLoss(ops, t5.logits(states, batch.shortlist), batch);
    yield { parameters: model.trainable, total, terms: {} };
  };
}

export const controlledT5: Architecture<ControlledT5Settings, LossSettings, ControlledT5> = {
  settings: controlledT5Settings,
  lossSettings,
  packsTargets: true,
  build: (tree, settings, sizes) => new ControlledT5(tree, settings, sizes),
  objective,
};
