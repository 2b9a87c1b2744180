import { type Embedder, EmbeddingCache } from "../encoder/embedder.js";
import { mean, type ScoredRow } from "../metrics/scores.js";
import { lowerCaseTokens } from "../text/words.js";

/** The paper embeds the tokens that it scores, joined by spaces. */
function spaced(text: string): string {
  return lowerCaseTokens(text).join(" ");
}

/** What `evaluate` does with sentence embeddings. */
export class Similarity {
  private readonly cache: EmbeddingCache;

  constructor(embedder: Embedder) {
    this.cache = new EmbeddingCache(embedder);
  }

  /** VarSearch: of each row's first `count` draws, the one closest to its source becomes the output. */
  async search(rows: ScoredRow[], count: number): Promise<ScoredRow[]> {
    const choices = rows.map(({ output, draws = [output] }) => draws.slice(0, count));
    const cosines = await this.cosines(rows.map(({ source }, row) => [source, choices[row]]));
    return rows.map((own, row) => ({ ...own, output: choices[row][cosines[row].indexOf(Math.max(...cosines[row]))] }));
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
