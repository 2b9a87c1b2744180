import { Command, Option } from "commander";
import { BASELINE_NAMES } from "../../eval/baselines.js";
import type { EvaluateOptions, SystemsReport } from "../../eval/evaluate.js";
import { PROTOCOL_NAMES } from "../../eval/metrics/protocols.js";
import type { Scores } from "../../eval/metrics/scores.js";
import { roundedJson } from "../../io/files.js";
import { withProgress } from "./progress.js";
import { withSearchOptions } from "./search-options.js";
import { columns, print, repeated, wholeNumber } from "./terminal.js";

type Flags = Omit<EvaluateOptions, "outputs"> & { outputs?: string[]; json?: boolean };

/** A column for each system, and a line for each score. */
function tableOf({ systems, rows, signature }: SystemsReport): string {
  const names = [
    ...new Set(systems.flatMap(({ scores }) => Object.keys(scores))),
  ] as (keyof Scores)[];
  const cellsOf = ({ name, scores, p }: (typeof systems)[number]): string[] => {
    const cells = names.map((score) => {
      const tested = p?.[score] === undefined ? "" : ` (p = ${p[score].toFixed(3)})`;
      return (scores[score]?.toFixed(2) ?? "").padStart(6) + tested;
    });
    const width = Math.max(name.length, ...cells.map(({ length }) => length));
    return [name, ...cells].map((cell) => cell.padEnd(width));
  };
  const table = systems.map(cellsOf);
  const lines = ["", ...names].map((name, line): [string, string] => [
    name,
    table
      .map((cells) => cells[line])
      .join("  ")
      .trimEnd(),
  ]);
  const test = `paired bootstrap against ${systems[0].name}, two-sided`;
  return columns([...lines, ["p", test], ["rows", rows], ["signature", signature]]);
}

async function run(file: string, { json, outputs = [], ...options }: Flags): Promise<void> {
  const { compareOutputs, evaluate } = await import("../../eval/evaluate.js");
  if (outputs.length > 1) {
    const report = await withProgress((hooks) =>
      compareOutputs(file, outputs, { ...options, ...hooks }),
    );
    return print(json ? roundedJson(report) : tableOf(report));
  }
  const report = await withProgress((hooks) =>
    evaluate(file, { ...options, outputs: outputs[0], ...hooks }),
  );
  if (json) return print(roundedJson(report));
  const lines = Object.entries(report.scores).map(([name, score]): [string, string] => {
    const interval = report.intervals?.[name as keyof Scores]
      ?.map((bound) => bound.toFixed(2))
      .join(" to ");
    return [name, `${score.toFixed(2).padStart(6)}  (95%: ${interval})`];
  });
  await print(columns([...lines, ["rows", report.rows], ["signature", report.signature]]));
}

export function evaluateCommand(): Command {
  const command = new Command("evaluate")
    .description("score a model, another tool's outputs or a baseline")
    .argument(
      "<file>",
      "pairs or groups: the first sentence is the source, and the rest are references",
    )
    .option("--model <name>", "a model folder, large, or a T5 checkpoint")
    .option("--prefix <text>", "what a T5 checkpoint expects before a source")
    .option(
      "--outputs <file>",
      "one output for each row, as text or .jsonl; repeat it to compare",
      repeated,
    )
    .addOption(new Option("--baseline <name>", "a system without a model").choices(BASELINE_NAMES))
    .option("--train <file>", "the corpus that lookup and random draw on")
    .option("--search <k>", "VarSearch: of k draws, keep the closest to the source", wholeNumber(1))
    .option(
      "--consensus <k>",
      "of k draws, keep the most like the others and least like the source",
      wholeNumber(1),
    );
  return withSearchOptions(command)
    .addOption(
      new Option("--protocol <name>", "how BLEU is computed")
        .choices(PROTOCOL_NAMES)
        .default("chen2020"),
    )
    .option("--encoder <name>", "the sentence encoder: a Hugging Face model or a folder")
    .option("--no-cosine", "leave out the cosine score, which is the slowest")
    .addOption(
      new Option("--engine <name>", "onnx runs in int8, and torch in float32").choices([
        "onnx",
        "torch",
      ]),
    )
    .option("--limit <n>", "score the first rows only", wholeNumber(1))
    .option("--save-outputs <file>", "keep the outputs, as lines of text or as .jsonl")
    .option("--rows <file>", "write each row's scores, as .jsonl")
    .option("--overwrite", "replace the files in --save-outputs and --rows")
    .option("--json", "print one JSON object")
    .action(run);
}
