// What the scorings of one model have in common: its draws, and their embeddings.

/** About 500 MB of the default encoder's. */
const MOST_KEPT_VECTORS = 300_000;

/** Lets a table score a model with and without VarSearch, and on a subset of its test file, for the price of one pass. */
export class DrawCache {
  readonly vectors = new Map<string, Float32Array>();
  private readonly drawn = new Map<string, Map<string, string[]>>();
  private model: string | undefined;

  /** Draws belong to one model. Embeddings outlive it, since the next has the same sources and many of the same draws. */
  useModel(model: string | undefined): void {
    if (model === this.model) return;
    this.model = model;
    this.drawn.clear();
    if (this.vectors.size > MOST_KEPT_VECTORS) this.vectors.clear();
  }

  /** The draws of each source. `draw` gets only the sources that are new under `settings`, each once. */
  async draws(
    settings: string,
    sources: string[],
    draw: (sources: string[]) => Promise<string[][]>,
  ): Promise<string[][]> {
    const known = this.drawn.get(settings) ?? new Map<string, string[]>();
    this.drawn.set(settings, known);
    const missing = [...new Set(sources)].filter((source) => !known.has(source));
    for (const [index, draws] of (await draw(missing)).entries()) known.set(missing[index], draws);
    return sources.map((source) => known.get(source) as string[]);
  }
}
