import type * as Plot from "@observablehq/plot";
import { html, raw } from "hono/html";
import type * as Dom from "linkedom";
import { extras } from "./extras.js";

/** Markup in which every interpolated text has been escaped. */
export type Markup = ReturnType<typeof html>;

const STYLE = `
  body { font: 16px/1.5 system-ui, sans-serif; color: #1c1e21; background: #fff; \
max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
  h2 { margin-top: 2.5rem; border-bottom: 1px solid #d8dbe0; }
  h3 { font-size: 1rem; margin: 1rem 0 0.25rem; }
  p { max-width: 46rem; }
  figure { margin: 0; }
  svg { max-width: 100%; height: auto; }
  table { border-collapse: collapse; width: 100%; font-size: 0.9rem; }
  th, td { text-align: left; vertical-align: top; padding: 0.35rem 0.6rem; \
border-bottom: 1px solid #e6e8ec; }
  pre, .scroll { overflow-x: auto; }
  pre { background: #f4f5f7; padding: 1rem; }
  .grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr)); \
gap: 0 1.5rem; }
`;

/** One file that works offline: no script, and nothing fetched. */
export async function page(title: string, body: Markup): Promise<string> {
  return String(
    await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<h1>${title}</h1>
${body}
</body>
</html>
`,
  );
}

export function plotLibrary(): typeof Plot {
  return extras()("@observablehq/plot");
}

/** A plot as inline SVG. */
export function figure(options: Plot.PlotOptions): Markup {
  const { parseHTML }: typeof Dom = extras()("linkedom");
  const { document } = parseHTML("<!doctype html><html><body></body></html>");
  return raw(plotLibrary().plot({ document, style: { fontSize: "12px" }, ...options }).outerHTML);
}

export function table(header: string[], rows: (string | number)[][]): Markup {
  const row = (cells: (string | number)[]): Markup =>
    html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`;
  return html`<div class="scroll"><table>
<thead><tr>${header.map((name) => html`<th>${name}</th>`)}</tr></thead>
<tbody>${rows.map(row)}</tbody>
</table></div>`;
}
