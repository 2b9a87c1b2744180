import { mean } from "../numbers.js";
import { type Embedder, EmbeddingCache } from "../scoring/embedder.js";
import { lowerCaseTokens } from "../text/words.js";
import type { ScoredRow } from "./metrics/scores.js";

/** The paper embeds the tokens that it scores, joined by spaces. */
function spaced(text: string): string {
  return lowerCaseTokens(text).join(" ");
}

/** What `evaluate` does with sentence embeddings. */
export class Similarity {
  private readonly cache: EmbeddingCache;

  constructor(embedder: Embedder, vectors?: Map<string, Float32Array>) {
    this.cache = new EmbeddingCache(embedder, vectors);
  }

  /** VarSearch: outputs the draw closest to the source, among each row's first `count`. */
  async search(rows: ScoredRow[], count: number): Promise<ScoredRow[]> {
    const chosen = rows.map((row) => ({ ...row }));
    // Embedding is costly, so skip rows where a draw copies the source or all draws are equal.
    const open = chosen.flatMap((row) => {
      const choices = row.draws?.slice(0, count) ?? [row.output];
      const texts = choices.map(spaced);
      const copy = texts.indexOf(spaced(row.source));
      row.output = choices[Math.max(copy, 0)];
      return copy < 0 && new Set(texts).size > 1 ? [{ row, choices }] : [];
    });
    const cosines = await this.cosines(open.map(({ row, choices }) => [row.source, choices]));
    for (const [index, { row, choices }] of open.entries())
      row.output = choices[cosines[index].indexOf(Math.max(...cosines[index]))];
    return chosen;
  }

  /** Each output's mean cosine with its references, times 100. */
  async scores(rows: ScoredRow[]): Promise<number[]> {
    const cosines = await this.cosines(rows.map(({ output, references }) => [output, references]));
    return cosines.map((own) => 100 * mean(own));
  }

  private async cosines(rows: [text: string, others: string[]][]): Promise<number[][]> {
    const texts = rows.map(([text, others]) => [text, ...others].map(spaced));
    await this.cache.load(texts.flat());
    return texts.map(([text, ...others]) => others.map((other) => this.cache.cosine(text, other)));
  }
}
