// Caches a model's draws and their embeddings across evaluations.

/** About 500 MB with the default encoder. */
const MOST_KEPT_VECTORS = 300_000;

/** Lets a table reuse one pass for scores with and without VarSearch, and on test subsets. */
export class DrawCache {
  readonly vectors = new Map<string, Float32Array>();
  private readonly drawn = new Map<string, Map<string, string[]>>();
  private model: string | undefined;

  /** Clears the draws on a change of model. Embeddings stay, since many texts recur. */
  useModel(model: string | undefined): void {
    if (model === this.model) return;
    this.model = model;
    this.drawn.clear();
    if (this.vectors.size > MOST_KEPT_VECTORS) this.vectors.clear();
  }

  /** The draws of each source. `draw` gets only the distinct sources new under `settings`. */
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
