import type { Dropout, Tensor, TrainingOps } from "../../backend/ops.js";
import { mapTree } from "../../backend/tree.js";
import { concatKeysAndValues } from "../../nn/attention.js";
import type { Shortlist } from "../../nn/layers.js";
import { START } from "../../tokenizer/tokens.js";
import type { EncodedSource } from "../scsved/backbone.js";
import type { RelaxedTokens } from "../scsved/relaxation.js";
import type { ScsvedT5 } from "./model.js";
import type { Cache, Memory } from "./t5.js";

function joinCaches(ops: TrainingOps, earlier: Cache, later: Cache): Cache {
  return {
    keysAndValues: earlier.keysAndValues.map((past, layer) =>
      concatKeysAndValues(ops, past, later.keysAndValues[layer]),
    ),
    positions: ops.concat([earlier.positions, later.positions], 1),
  };
}

/** T5 as a backbone. */
export class T5EncodedSource implements EncodedSource {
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
    const input = model.withLatent(t5.words.forward(tokens), latent);
    return t5.logits(
      t5.decode(memory, undefined, input, ops.positions(tokens), dropout).states,
      shortlist,
    );
  }

  freeRun(
    steps: number,
    latent: Tensor | undefined,
    pick: (logits: Tensor) => RelaxedTokens,
  ): RelaxedTokens[] {
    const { model, memory, dropout, ops } = this;
    const { t5 } = model;
    const [rows] = ops.shape(memory.bias);
    const column = (value: number): Tensor =>
      ops.constant({ data: new Int32Array(rows).fill(value), shape: [rows, 1] });
    let embedded = t5.words.forward(column(START));
    let cache: Cache | undefined;
    return Array.from({ length: steps }, (_, position) => {
      const decoded = t5.decode(
        memory,
        cache,
        model.withLatent(embedded, latent),
        column(position),
        dropout,
      );
      const token = pick(t5.logits(decoded.states));
      cache = cache ? joinCaches(ops, cache, decoded.cache) : decoded.cache;
      embedded = token.embed(t5.words.table);
      return token;
    });
  }

  firstRows(rows: number): EncodedSource {
    const memory = mapTree(this.memory, (tensor: Tensor) => tensor.slice(0, 0, rows)) as Memory;
    return new T5EncodedSource(this.model, memory, this.dropout, this.ops);
  }
}
