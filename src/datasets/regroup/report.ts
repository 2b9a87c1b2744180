import { html } from "hono/html";
import type * as Pca from "ml-pca";
import { extras } from "../../io/extras.js";
import { figure, type Markup, page, plotLibrary, table } from "../../io/html.js";
import { mean } from "../../numbers.js";
import type { EmbeddingCache } from "../../scoring/embedder.js";
import type { Cut, ScoredPair } from "./pairs.js";

const EXAMPLES = 8;
const BINS_PER_UNIT = 40;
/** A PCA's cost grows fast, and more points than this would only hide each other. */
const PLOTTED_PER_GROUP = 20;

export interface Findings extends Cut {
  corpus: string;
  encoder: string;
  groups: number;
  pairs: ScoredPair[];
  /** Two sets of pairs and a set of groups, all of whose sentences are in the cache. */
  samples: Record<"random" | "paraphrases" | "plotted", string[][]>;
  cache: EmbeddingCache;
}

function projection({ samples, cache }: Findings): Markup {
  const points = samples.plotted.flatMap((sentences, index) =>
    sentences
      .slice(0, PLOTTED_PER_GROUP)
      .map((sentence) => ({ sentence, group: `Group ${index + 1}` })),
  );
  if (points.length < 3) return html`<p>There are too few sentences to project.</p>`;
  const vectors = points.map(({ sentence }) => [...cache.vector(sentence)]);
  const { PCA }: typeof Pca = extras()("ml-pca");
  const coordinates = new PCA(vectors).predict(vectors, { nComponents: 2 }).to2DArray();
  const dots = points.map((point, index) => ({
    ...point,
    x: coordinates[index][0],
    y: coordinates[index][1],
  }));
  const Plot = plotLibrary();
  return html`${figure({
    width: 720,
    height: 440,
    inset: 12,
    grid: true,
    x: { label: "First component" },
    y: { label: "Second component" },
    symbol: { legend: true },
    marks: [
      Plot.dot(dots, {
        x: "x",
        y: "y",
        fill: "group",
        symbol: "group",
        r: 6,
        fillOpacity: 0.85,
        title: "sentence",
      }),
    ],
  })}
<details><summary>The sentences</summary>${table(
    ["Group", "Sentence"],
    points.map(({ group, sentence }) => [group, sentence]),
  )}</details>`;
}

/** The share of cosines per bin, trimmed to the occupied range plus one empty bin each side. */
function histogram(
  kind: string,
  cosines: number[],
): { kind: string; cosine: number; share: number }[] {
  const counts = new Array<number>(2 * BINS_PER_UNIT).fill(0);
  for (const cosine of cosines)
    counts[Math.max(0, Math.min(counts.length - 1, Math.floor((cosine + 1) * BINS_PER_UNIT)))]++;
  return counts
    .map((count, bin) => ({
      kind,
      cosine: (bin + 0.5) / BINS_PER_UNIT - 1,
      share: count / cosines.length,
    }))
    .slice(Math.max(0, counts.findIndex(Boolean) - 1), counts.findLastIndex(Boolean) + 2);
}

function distributions({ samples, cache, pairs, cut }: Findings): Markup {
  const cosinesOf = (sample: string[][]): number[] =>
    sample.map(([first, second]) => cache.cosine(first, second));
  const kinds = Object.entries({
    "Random pairs": cosinesOf(samples.random),
    "Pairs within groups": pairs.map(({ cosine }) => cosine),
    "True paraphrases": cosinesOf(samples.paraphrases),
  }).filter(([, cosines]) => cosines.length > 0);
  const bins = kinds.flatMap(([kind, cosines]) => histogram(kind, cosines));
  const summary = kinds.map(([kind, cosines]) => {
    const above = cosines.filter((cosine) => cosine >= cut).length / cosines.length;
    return [kind, cosines.length, mean(cosines).toFixed(3), `${(100 * above).toFixed(1)}%`];
  });
  const Plot = plotLibrary();
  return html`${figure({
    width: 720,
    height: 340,
    marginTop: 30,
    x: { label: "Cosine" },
    y: { label: "Share of pairs (%)", percent: true, grid: true },
    color: { legend: true, domain: kinds.map(([kind]) => kind) },
    marks: [
      Plot.areaY(bins, { x: "cosine", y1: 0, y2: "share", fill: "kind", fillOpacity: 0.25 }),
      Plot.lineY(bins, { x: "cosine", y: "share", stroke: "kind" }),
      Plot.ruleX([cut], { strokeDasharray: "4 3" }),
      Plot.text([cut], {
        x: Plot.identity,
        text: () => `cut ${cut.toFixed(3)}`,
        frameAnchor: "top",
        dy: -14,
      }),
    ],
  })}
${table(["Pairs", "Count", "Mean cosine", "Above the cut"], summary)}`;
}

function examples(title: string, pairs: ScoredPair[]): Markup {
  const rows = pairs.map(({ cosine, source, target }) => [cosine.toFixed(3), source, target]);
  const body = rows.length > 0 ? table(["Cosine", "Source", "Target"], rows) : html`<p>None.</p>`;
  return html`<h3>${title}</h3>${body}`;
}

export function regroupReport(findings: Findings): Promise<string> {
  const { corpus, encoder, groups, pairs, kept, cut } = findings;
  const ranked = pairs.toSorted((a, b) => b.cosine - a.cosine);
  const [above, below] = [ranked.slice(0, kept.length), ranked.slice(kept.length)];
  return page(
    `Regrouping ${corpus}`,
    html`<p>${groups} groups gave ${pairs.length} pairs, of which ${kept.length} were kept. \
The cut fell at a cosine of
${cut.toFixed(3)} under the encoder ${encoder}.</p>
<h2>Groups in two dimensions</h2>
<p>The sentence embeddings of ${findings.samples.plotted.length} random groups, \
on their first two principal components.
A group whose points lie far apart holds loose paraphrases. Point at a dot to read its sentence.</p>
${projection(findings)}
<h2>How close the pairs are</h2>
${distributions(findings)}
<h2>Either side of the cut</h2>
${examples("Closest", above.slice(0, EXAMPLES / 2))}
${examples("Just kept", above.slice(-EXAMPLES))}
${examples("Just dropped", below.slice(0, EXAMPLES))}
${examples("Loosest", below.slice(-EXAMPLES / 2))}`,
  );
}
