/** Turns sentences into vectors of length 1. */
export interface Embedder {
  embed(texts: string[]): Promise<Float32Array[]>;
}

/** Of two vectors of length 1. */
export function cosine(first: Float32Array, second: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < first.length; index++) sum += first[index] * second[index];
  return sum;
}

export function normalised(vector: Float32Array): Float32Array {
  const length = Math.sqrt(cosine(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

/** Embeds each distinct text once, and holds its vector until told to forget it. */
export class EmbeddingCache {
  constructor(
    private readonly embedder: Embedder,
    private readonly vectors = new Map<string, Float32Array>(),
  ) {}

  async load(texts: string[]): Promise<void> {
    const missing = [...new Set(texts)].filter((text) => !this.vectors.has(text));
    for (const [index, vector] of (await this.embedder.embed(missing)).entries())
      this.vectors.set(missing[index], vector);
  }

  vector(text: string): Float32Array {
    const vector = this.vectors.get(text);
    if (!vector) throw new Error(`No embedding was loaded for: ${text}`);
    return vector;
  }

  cosine(first: string, second: string): number {
    return cosine(this.vector(first), this.vector(second));
  }

  forget(text: string): void {
    this.vectors.delete(text);
  }
}
