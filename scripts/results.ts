// Refills the tables of docs/results.md, and draws its plot, from tables/ and results/: npx tsx scripts/results.ts
// A table stands between <!-- table FILE FOLDER --> and <!-- end -->.

import { existsSync } from "node:fs";
import * as Plot from "@observablehq/plot";
import { type Row, readTable, resultFile } from "../src/eval/tables/file.js";
import { readText } from "../src/io/files.js";
import { figure } from "../src/io/html.js";
import { packagePath } from "../src/io/paths.js";
import { writeSafely } from "../src/io/write.js";
import { mean } from "../src/numbers.js";

type Figures = Record<string, number>;
interface Line {
  name: string;
  /** One for each seed. */
  results: { scores: Figures; intervals: Record<string, number[]> }[];
  published: Figures;
}

const TITLES: Record<string, string> = {
  bleu1: "BLEU-1",
  bleu4: "BLEU-4",
  bleuOri: "BLEU-ori",
  ibleu: "iBLEU",
  rougeL: "ROUGE-L",
  meteor: "METEOR",
};

async function lineOf(row: Row, folder: string, withPublished: boolean): Promise<Line> {
  const results = [];
  for (let seed = 0; existsSync(packagePath("results", folder, resultFile(row, seed))); seed++)
    results.push(JSON.parse(await readText(packagePath("results", folder, resultFile(row, seed)))));
  const published = { ...(withPublished && row.published) };
  if ("bleu4" in published && "bleuOri" in published)
    published.ibleu = 0.8 * published.bleu4 - 0.2 * published.bleuOri;
  return { name: row.name, results, published };
}

async function linesOf(
  file: string,
  folder: string,
): Promise<{ columns: string[]; lines: Line[] }> {
  const { rows, tests, columns } = await readTable(packagePath("tables", file));
  return {
    columns,
    lines: await Promise.all(
      rows.map((row) => lineOf(row, folder, Object.keys(tests)[0] === folder)),
    ),
  };
}

const ours = ({ results }: Line, column: string): number =>
  mean(results.map(({ scores }) => scores[column]));

function cell(line: Line, column: string, index: number): string {
  const { results, published } = line;
  const theirs = column in published ? `(${published[column].toFixed(1)})` : "";
  if (results.length === 0) return [index === 0 ? "not run" : "", theirs].join(" ").trim();
  if (!(column in results[0].scores)) return theirs;
  const [low, high] = results[0].intervals[column];
  const spread = high - low >= 0.1 ? ` ±${((high - low) / 2).toFixed(1)}` : "";
  return `${ours(line, column).toFixed(1)}${spread} ${theirs}`.trim();
}

async function markdown(file: string, folder: string): Promise<string> {
  const { columns, lines } = await linesOf(file, folder);
  const rows = [
    ["System", ...columns.map((column) => TITLES[column] ?? `\`${column}\``)],
    ["---", ...columns.map(() => "--:")],
    ...lines.map((line) => [
      `\`${line.name}\``,
      ...columns.map((column, index) => cell(line, column, index)),
    ]),
  ];
  return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** A row with VarSearch is an arrow from its plain row, where that has a point. `copy` and `random` lie far outside. */
async function plot(lines: Line[]): Promise<string> {
  const all = lines
    .flatMap((line) => [
      { name: line.name, fill: "#1f5fbf", x: ours(line, "bleuOri"), y: ours(line, "bleu4") },
      { name: line.name, fill: "#8a8f98", x: line.published.bleuOri, y: line.published.bleu4 },
    ])
    .filter(({ x, y }) => x > 10 && x < 100 && y > 0);
  const arrows = all.flatMap((from) =>
    all
      .filter(({ name, fill }) => name === `${from.name}-search` && fill === from.fill)
      .map((to) => ({ from, to })),
  );
  const points = all.filter((point) => !arrows.some(({ to }) => to === point));
  const [below, above] = [true, false].map((side) =>
    points.filter(({ name }) => name.endsWith("-search") === side),
  );
  const drawn = await figure({
    width: 860,
    height: 520,
    inset: 30,
    grid: true,
    style: { fontSize: "11px", background: "white", color: "#1c1e21" },
    x: { label: "BLEU-ori: more copying" },
    y: { label: "BLEU-4" },
    marks: [
      Plot.dot(points, { x: "x", y: "y", fill: "fill", r: 4 }),
      Plot.link(arrows, {
        x1: ({ from }) => from.x,
        y1: ({ from }) => from.y,
        x2: ({ to }) => to.x,
        y2: ({ to }) => to.y,
        stroke: ({ from }) => from.fill,
        markerEnd: "arrow",
      }),
      Plot.text(below, { x: "x", y: "y", fill: "fill", text: "name", dy: 10 }),
      Plot.text(above, { x: "x", y: "y", fill: "fill", text: "name", dy: -10 }),
    ],
  });
  return `${String(drawn).replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ')}\n`;
}

const path = packagePath("docs/results.md");
let page = await readText(path);
for (const [whole, opening, file, folder] of page.matchAll(
  /(<!-- table (\S+) (\S+) -->).*?<!-- end -->/gs,
))
  page = page.replace(whole, `${opening}\n${await markdown(file, folder)}\n<!-- end -->`);
await writeSafely(path, page);
const [compared, best] = [
  await linesOf("quora.yaml", "quora-table"),
  await linesOf("best.yaml", "quora"),
];
const plotted = [...compared.lines, ...best.lines.map((line) => ({ ...line, published: {} }))];
await writeSafely(packagePath("docs/quora.svg"), await plot(plotted));
