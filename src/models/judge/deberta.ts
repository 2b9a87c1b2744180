// DeBERTa-v3 (He et al., 2021): a BERT-like encoder with only relative position embeddings.
import { z } from "zod";
import type { Dropout, Ops, Tensor } from "../../backend/ops.js";
import type { ParameterTree } from "../../backend/parameters.js";
import { mergeHeads, splitHeads } from "../../nn/attention.js";
import { Embedding, LayerNorm, Linear } from "../../nn/layers.js";
import { keyPaddingBias } from "../../nn/masks.js";

const size = z.int().positive();

export const debertaShape = z.strictObject({
  width: size,
  heads: size,
  feedForwardWidth: size,
  layers: size,
  /** Buckets of relative position on each side of a token. */
  buckets: size,
  /** The distance that falls in the last bucket. */
  maxDistance: size,
});
export type DebertaShape = z.infer<typeof debertaShape>;

export const DEBERTA_EPSILON = 1e-7;

/** The row of the position table for a query that is `distance` tokens after its key. */
function bucketOf(distance: number, { buckets, maxDistance }: DebertaShape): number {
  const [exact, far] = [buckets / 2, Math.abs(distance)];
  const share = Math.log(far / exact) / Math.log((maxDistance - 1) / exact);
  const bucket = far <= exact ? far : Math.ceil(share * (exact - 1)) + exact;
  return Math.max(0, Math.min(2 * buckets - 1, buckets + Math.sign(distance) * bucket));
}

interface AttentionContext {
  /** [1, 2·length, width]: the embeddings of the distances 0, −0, 1, −1 and so on. */
  distances: Tensor;
  /** [1, 1, queries, keys]: the index in `distances` for each query and key. */
  indices: Tensor;
  /** [rows, 1, 1, keys] */
  bias: Tensor;
}

const transposed = (tensor: Tensor): Tensor => tensor.permute([0, 1, 3, 2]);

class Layer {
  private readonly query: Linear;
  private readonly key: Linear;
  private readonly value: Linear;
  private readonly output: Linear;
  private readonly attentionNorm: LayerNorm;
  private readonly expand: Linear;
  private readonly contract: Linear;
  private readonly feedForwardNorm: LayerNorm;

  constructor(
    readonly tree: ParameterTree,
    private readonly shape: DebertaShape,
  ) {
    const { width, feedForwardWidth } = shape;
    [this.query, this.key, this.value, this.output] = ["query", "key", "value", "output"].map(
      (name) => new Linear(tree.child(name), width, width),
    );
    this.attentionNorm = new LayerNorm(tree.child("attentionNorm"), width, DEBERTA_EPSILON);
    this.expand = new Linear(tree.child("expand"), width, feedForwardWidth);
    this.contract = new Linear(tree.child("contract"), feedForwardWidth, width);
    this.feedForwardNorm = new LayerNorm(tree.child("feedForwardNorm"), width, DEBERTA_EPSILON);
  }

  /** The next states of `queries`, which attend to `states`. Both are [rows, length, width]. */
  forward(queries: Tensor, states: Tensor, context: AttentionContext, dropout: Dropout): Tensor {
    const mixed = this.output.forward(this.attend(queries, states, context));
    const attended = this.attentionNorm.forward(queries.add(dropout(mixed)));
    const transformed = this.contract.forward(this.expand.forward(attended).gelu("none"));
    return this.feedForwardNorm.forward(attended.add(dropout(transformed)));
  }

  /** Disentangled attention: content to content, content to position, and position to content. */
  private attend(queries: Tensor, states: Tensor, context: AttentionContext): Tensor {
    const { ops } = this.tree;
    const { width, heads } = this.shape;
    const { distances, indices, bias } = context;
    const project = (layer: Linear, input: Tensor): Tensor =>
      splitHeads(layer.forward(input), heads);
    const [query, key] = [project(this.query, queries), project(this.key, states)];
    const content = query.matmul(transposed(key)); // [rows, heads, queries, keys]
    const byQuery = query.matmul(transposed(project(this.key, distances)));
    const byKey = key.matmul(transposed(project(this.query, distances)));
    const lookup = indices.broadcast(content);
    const scores = content
      .add(ops.gather(byQuery, lookup))
      .add(transposed(ops.gather(byKey, transposed(lookup))))
      .div(Math.sqrt((3 * width) / heads));
    return mergeHeads(scores.add(bias).softmax().matmul(project(this.value, states)));
  }
}

export class Deberta {
  readonly layers: Layer[];
  private readonly ops: Ops;
  private readonly words: Embedding;
  private readonly wordNorm: LayerNorm;
  private readonly distances: Embedding;
  private readonly distanceNorm: LayerNorm;
  /** [positions, 2]: the buckets of each distance and of its negative. */
  private readonly buckets: Tensor;

  constructor(tree: ParameterTree, shape: DebertaShape, vocabulary: number, positions: number) {
    const { width } = shape;
    this.ops = tree.ops;
    this.words = new Embedding(tree.child("words"), vocabulary, width);
    this.wordNorm = new LayerNorm(tree.child("wordNorm"), width, DEBERTA_EPSILON);
    this.distances = new Embedding(tree.child("distances"), 2 * shape.buckets, width);
    this.distanceNorm = new LayerNorm(tree.child("distanceNorm"), width, DEBERTA_EPSILON);
    this.layers = Array.from({ length: shape.layers }, (_, at) => new Layer(tree.child(at), shape));
    const buckets = Array.from({ length: positions }, (_, far) => [
      bucketOf(far, shape),
      bucketOf(-far, shape),
    ]);
    this.buckets = tree.constant({ data: Int32Array.from(buckets.flat()), shape: [positions, 2] });
  }

  /** The last layer's state [rows, width] at the first token, for tokens [rows, length]. */
  firstState(tokens: Tensor, dropout: Dropout): Tensor {
    const { ops } = this;
    const positions = ops.positions(tokens);
    const buckets = ops.embedding(this.buckets, positions).reshape([1, -1]);
    const offsets = positions.unsqueeze(2).sub(positions.unsqueeze(1)).unsqueeze(1);
    const context = {
      distances: this.distanceNorm.forward(this.distances.forward(buckets)),
      indices: offsets.abs().mul(2).add(offsets.neg().greaterThan(0).toInteger()),
      bias: keyPaddingBias(tokens),
    };
    let states = this.wordNorm.forward(this.words.forward(tokens));
    for (const layer of this.layers.slice(0, -1))
      states = layer.forward(states, states, context, dropout);
    // Nothing reads the last layer's other states, so they are not computed.
    const last = this.layers[this.layers.length - 1];
    const ofFirst = { ...context, indices: context.indices.slice(2, 0, 1) };
    return last.forward(states.slice(1, 0, 1), states, ofFirst, dropout).squeeze(1);
  }
}
