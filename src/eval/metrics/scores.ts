import { mean } from "../../numbers.js";
import { lowerCaseTokens } from "../../text/words.js";
import { type BleuStatistics, bleu, bleuStatistics, ibleu, sumStatistics } from "./bleu.js";
import { distinct, selfBleu } from "./diversity.js";
import type { Protocol } from "./protocols.js";
import { rougeL, rougeN } from "./rouge.js";

/** One output and what it is scored against. */
export interface ScoredRow {
  source: string;
  references: string[];
  output: string;
  /** Several outputs for this source, from which `distinct` and `selfBleu` are measured. */
  draws?: string[];
}

/** From 0 to 100, except `distinct`, which counts outputs, and `ibleu`, which may be negative. */
export type Scores = {
  bleu1: number;
  bleu2: number;
  bleu3: number;
  bleu4: number;
  rouge1: number;
  rouge2: number;
  rougeL: number;
  meteor?: number;
  bleuOri: number;
  ibleu: number;
  selfBleu?: number;
  distinct?: number;
  cosine?: number;
  /** The same as `cosine`, reported only with the encoder of Chen et al. (2020). */
  bertCs?: number;
};

/** One row's sufficient statistics for the corpus scores. */
export interface RowStatistics {
  againstReferences: BleuStatistics;
  againstSource: BleuStatistics;
  /** Scores whose value for a corpus is their mean over its rows. */
  means: Partial<Scores>;
}

export function rowStatistics(
  { source, references, output, draws }: ScoredRow,
  protocol: Protocol,
): RowStatistics {
  const { tokenize, variant } = protocol;
  const tokens = tokenize(output);
  const [words, ...referenceWords] = [output, ...references].map((text) =>
    lowerCaseTokens(text).filter((token) => token !== "."),
  );
  const drawn = draws?.map(lowerCaseTokens) ?? [];
  return {
    againstReferences: bleuStatistics(tokens, references.map(tokenize), variant),
    againstSource: bleuStatistics(tokens, [tokenize(source)], variant),
    means: {
      rouge1: mean(referenceWords.map((reference) => rougeN(words, reference, 1))),
      rouge2: mean(referenceWords.map((reference) => rougeN(words, reference, 2))),
      rougeL: mean(referenceWords.map((reference) => rougeL(words, reference))),
      ...(drawn.length > 1 && { selfBleu: selfBleu(drawn), distinct: distinct(drawn) }),
    },
  };
}

export function totalScores(rows: RowStatistics[], { variant }: Protocol): Scores {
  const total = sumStatistics(rows.map((row) => row.againstReferences));
  const [bleu1, bleu2, bleu3, bleu4] = [1, 2, 3, 4].map((order) => bleu(total, order, variant));
  const bleuOri = bleu(sumStatistics(rows.map((row) => row.againstSource)), 4, variant);
  const names = Object.keys(rows[0].means) as (keyof Scores)[];
  const means = Object.fromEntries(
    names.map((name) => [name, mean(rows.map((row) => row.means[name] ?? NaN))]),
  );
  return { bleu1, bleu2, bleu3, bleu4, bleuOri, ibleu: ibleu(bleu4, bleuOri), ...means } as Scores;
}
