import { joinOffers } from "../../nn/attention.js";
import type { Shortlist } from "../../nn/layers.js";
import type { Dropout, Tensor, TrainingOps } from "../../tensor/ops.js";
import { mapTree } from "../../tensor/tree.js";
import { START } from "../../text/tokens.js";
import type { Reading } from "../scsved/backbone.js";
import type { RelaxedTokens } from "../scsved/relaxation.js";
import type { ScsvedT5 } from "./model.js";
import type { Cache, Memory } from "./t5.js";

function joinCaches(ops: TrainingOps, earlier: Cache, later: Cache): Cache {
  return {
    offers: earlier.offers.map((offer, layer) => joinOffers(ops, offer, later.offers[layer])),
    places: ops.concat([earlier.places, later.places], 1),
  };
}

/** T5 as a backbone. */
export class T5Reading implements Reading {
  constructor(
    private readonly model: ScsvedT5,
    private readonly memory: Memory,
    private readonly dropout: Dropout,
    private readonly ops: TrainingOps,
  ) {}

  teacherForced(target: Tensor, latent: Tensor | undefined, shortlist?: Shortlist): Tensor {
    const { model, memory, dropout, ops } = this;
    const { t5 } = model;
    const tokens = target.slice(1, 0, -1);
    const input = model.steered(t5.words.forward(tokens), latent);
    return t5.logits(t5.decode(memory, undefined, input, ops.positions(tokens), dropout).states, shortlist);
  }

  freeRun(steps: number, latent: Tensor | undefined, pick: (logits: Tensor) => RelaxedTokens): RelaxedTokens[] {
    const { model, memory, dropout, ops } = this;
    const { t5 } = model;
    const [rows] = ops.shape(memory.bias);
    const column = (value: number): Tensor =>
      ops.constant({ data: new Int32Array(rows).fill(value), shape: [rows, 1] });
    let embedded = t5.words.forward(column(START));
    let cache: Cache | undefined;
    return Array.from({ length: steps }, (_, place) => {
      const decoded = t5.decode(memory, cache, model.steered(embedded, latent), column(place), dropout);
      const token = pick(t5.logits(decoded.states));
      cache = cache ? joinCaches(ops, cache, decoded.cache) : decoded.cache;
      embedded = token.embed(t5.words.table);
      return token;
    });
  }

  firstRows(rows: number): Reading {
    const memory = mapTree(this.memory, (tensor: Tensor) => tensor.slice(0, 0, rows)) as Memory;
    return new T5Reading(this.model, memory, this.dropout, this.ops);
  }
}
