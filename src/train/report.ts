import { html } from "hono/html";
import { stringify } from "yaml";
import { figure, type Markup, page, plotLibrary, table } from "../io/html.js";
import type { LogEntry, ValidationEntry } from "./log.js";
import type { Recipe } from "./recipe.js";

interface Point {
  step: number;
  value: number;
}

const TITLES: Record<string, string> = {
  loss: "Total loss",
  reconstruction: "Reconstruction",
  kl: "KL, in nats (near 0, the latent is ignored)",
  adversary: "Adversary's loss",
  adversaryAccuracy: "Adversary's accuracy (0.5 is chance)",
  fool: "Fooling the adversary",
  discriminator: "Discriminator's loss",
  discriminatorAccuracy: "Discriminator's accuracy (0.5 is chance)",
  wordLevel: "Word-level consistency",
  sentenceLevel: "Sentence-level consistency",
  judgeAccuracy: "Judge's accuracy",
  auc: "Judge's area under the ROC curve",
  gradientNorm: "Gradient norm, before clipping",
  bleu4: "BLEU-4",
  bleuOri: "BLEU-ori (lower is less copying)",
  ibleu: "iBLEU",
  rougeL: "ROUGE-L",
  distinct: "Different outputs in five draws",
};

function series<Entry extends LogEntry>(
  entries: Entry[],
  read: (entry: Entry) => number | undefined,
): Point[] {
  return entries.flatMap((entry) => {
    const value = read(entry);
    return value === undefined ? [] : [{ step: entry.step, value }];
  });
}

function chart(name: string, training: Point[], validation: Point[]): Markup {
  const title = TITLES[name] ?? name;
  const place = { x: "step", y: "value" };
  const Plot = plotLibrary();
  return html`<div><h3>${title}</h3>${figure({
    width: 340,
    height: 200,
    inset: 4,
    marginLeft: 48,
    ariaLabel: title,
    x: { label: "Step", ticks: 4, labelAnchor: "center" },
    y: { label: null, grid: true, ticks: 5 },
    marginBottom: 36,
    marks: [
      Plot.line(training, { ...place, stroke: "#4269d0", marker: training.length === 1 }),
      Plot.line(validation, { ...place, stroke: "#d9480f", marker: "dot" }),
    ],
  })}</div>`;
}

function samplesOf(best: ValidationEntry): Markup {
  const latents = best.samples[0].outputs.map((_, index) => `Latent ${index + 1}`);
  return html`<h2>Samples</h2>
<p>From the kept model. Each column applies one latent to every source.</p>
${table(
  ["Source", ...latents],
  best.samples.map(({ source, outputs }) => [source, ...outputs]),
)}`;
}

/** The run so far, as one page. */
export function trainingReport({ name, ...settings }: Recipe, log: LogEntry[]): Promise<string> {
  const steps = log.filter((entry) => entry.kind === "step");
  const validations = log.filter((entry) => entry.kind === "validation");
  const best = validations.findLast((entry) => entry.best);
  const terms = [...new Set(log.flatMap((entry) => Object.keys(entry.terms)))];
  const scores = Object.keys(best?.scores ?? {});
  const last = steps.at(-1);
  const rows = validations.map((entry) => [
    `${entry.epoch}${entry.refining ? ", second phase" : ""}${entry === best ? " (kept)" : ""}`,
    ...[entry.terms.loss, ...scores.map((score) => entry.scores[score])].map((value) =>
      value.toFixed(2),
    ),
  ]);
  const progress = last
    ? `${last.step} steps, ${last.epoch} epochs, ${Math.round(last.seconds / 60)} minutes.`
    : "No step is logged yet.";
  const { selectBy } = settings.training;
  return page(
    `Training ${name}`,
    html`<p>${progress}
${best && `The folder holds the model of epoch ${best.epoch}, chosen by ${selectBy}.`}</p>
<h2>Loss terms</h2>
<p>The blue line is training, and the orange dots are validation.</p>
<div class="grid">${terms.map((term) =>
      chart(
        term,
        series(steps, (entry) => entry.terms[term]),
        series(validations, (entry) => entry.terms[term]),
      ),
    )}</div>
${
  best &&
  html`<h2>Validation scores</h2>
<div class="grid">${scores.map((score) =>
    chart(
      score,
      [],
      series(validations, (entry) => entry.scores[score]),
    ),
  )}</div>
${table(["Epoch", "loss", ...scores], rows)}
${best.samples.length > 0 && samplesOf(best)}`
}
<h2>The run</h2>
<div class="grid">${chart(
      "Learning rate",
      series(steps, (entry) => entry.learningRate),
      [],
    )}
${chart(
  "Resident memory, MB",
  series(steps, (entry) => entry.residentMegabytes),
  [],
)}</div>
<pre>${stringify(settings)}</pre>`,
  );
}
