// Fits a generator's `decoding.quality` to its labelled candidates. docs/quality.md has the steps.
import { Command } from "commander";
import { ModelProposer, type Proposer } from "../src/generation/proposer.js";
import { jsonLines } from "../src/io/files.js";
import { BUNDLED_JUDGE } from "../src/io/folder.js";
import { openFolder, openJudgeFolder } from "../src/io/open-folder.js";
import { rounded } from "../src/numbers.js";
import { paraphraseSettings } from "../src/paraphrase/options.js";
import { paraphraseBatch } from "../src/paraphrase/pipeline.js";
import { type Evidence, evidenceOf, logistic } from "../src/paraphrase/quality.js";
import type { Judge, Verdict } from "../src/scoring/judge.js";
import { isGood, type Label, sharesOf } from "./blind/figures.js";
import { openSet, pathOf, type Row } from "./blind/sets.js";
import { rowsIn } from "./measure.js";

type Found = { text: string } & Evidence;

const COUNT = 3;
const TERMS = ["bias", "meaning", "fluency", "logProb"] as const;

/** Prints all that passes the guards and the Judge, in the form that `blind.ts add` reads. */
async function candidates(
  data: string,
  set: string,
  folder: string,
  change: string,
): Promise<void> {
  const model = await openFolder(folder, {});
  const { judge: real } = await openJudgeFolder(BUNDLED_JUDGE, {});
  const { decoding } = model.manifest;
  const manifest = {
    ...model.manifest,
    decoding: { ...decoding, leastLogProb: undefined, quality: undefined, judgedPerResult: 1 },
  };
  const [logProbs, verdicts] = [new Map<string, number>(), new Map<string, Verdict>()];
  const proposer: Proposer = new ModelProposer(model.generator, manifest);
  const propose = proposer.propose.bind(proposer);
  proposer.propose = async (requests, round) => {
    const found = await propose(requests, round);
    for (const [at, { source }] of requests.entries())
      for (const { text, logProb } of found[at].toSorted((a, b) => a.logProb - b.logProb))
        logProbs.set(`${source.text}\n${text}`, logProb);
    return found;
  };
  const judge: Judge = {
    thresholds: real.thresholds,
    candidateThresholds: real.candidateThresholds,
    fits: (text) => real.fits(text),
    async score(pairs) {
      const scores = await real.score(pairs);
      for (const [at, pair] of pairs.entries()) verdicts.set(pair.join("\n"), scores[at]);
      return scores;
    },
  };
  const settings = paraphraseSettings.parse({ count: COUNT * decoding.judgedPerResult, change });
  const requests = (await openSet(data, set)).sources.map((text) => ({ text, settings }));
  const results = await paraphraseBatch({ manifest, proposer, judge }, requests);
  const rows = results.map(({ source, paraphrases }) => ({
    source,
    // A source of several sentences, or one that was retyped, has no single candidate to weigh.
    paraphrases: paraphrases.flatMap(({ text }): Found[] => {
      const [logProb, verdict] = [
        logProbs.get(`${source}\n${text}`),
        verdicts.get(`${source}\n${text}`),
      ];
      if (logProb === undefined || !verdict) return [];
      return [{ text, ...evidenceOf({ verdict, logProb }, real.candidateThresholds) }];
    }),
  }));
  process.stdout.write(jsonLines(rows));
}

/** Maximum likelihood, by Newton steps on one weight at a time. */
function regression(examples: (Evidence & { label: Label })[]): Evidence {
  const weights = { bias: 0, meaning: 0, fluency: 0, logProb: 0 };
  for (let sweep = 0; sweep < 1000; sweep++) {
    for (const term of TERMS) {
      let [slope, curvature] = [0, 0];
      for (const example of examples) {
        const chance = logistic(example, weights);
        slope += example[term] * (Number(isGood(example.label)) - chance);
        curvature += example[term] ** 2 * chance * (1 - chance);
      }
      weights[term] += slope / curvature;
    }
  }
  return weights;
}

/** Prints the weights, and what each floor would give. */
async function fit(pairs: string[]): Promise<void> {
  const sources: (Found & { label: Label })[][] = [];
  for (const [set, file] of pairs.map((pair) => pair.split("="))) {
    const rows = await rowsIn<Row>(pathOf(set));
    for (const [at, { paraphrases }] of (await rowsIn<{ paraphrases: Found[] }>(file)).entries())
      sources.push(paraphrases.map((found) => ({ ...found, label: rows[at].first[found.text] })));
  }
  if (sources.flat().some(({ label }) => !label)) throw new Error("Some pairs have no label yet.");
  const weights = regression(sources.flat());
  const shown = (figures: Record<string, number>): object =>
    Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, rounded(value)]));
  console.log(shown(weights));
  const floors = [0, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9].map((least) => {
    const offered = sources.map((found) =>
      found
        .filter((one) => logistic(one, weights) >= least)
        .sort((a, b) => logistic(b, weights) - logistic(a, weights))
        .slice(0, COUNT)
        .map(({ label }) => label),
    );
    return shown({ least, ...sharesOf(offered) });
  });
  console.table(floors);
}

const program = new Command("npx tsx bench/tune.ts");
program
  .command("candidates <data> <set> <model> <low|medium|high>")
  .description("print every candidate that passes the Judge")
  .action(candidates);
program
  .command("fit <set=file...>")
  .description("fit the weights to candidates that are labelled in their sets")
  .action(fit);
await program.parseAsync();
