import { Command, Option } from "commander";
import { BASELINE_NAMES } from "../../eval/baselines.js";
import type { EvaluateOptions } from "../../eval/evaluate.js";
import { PROTOCOL_NAMES } from "../../eval/metrics/protocols.js";
import type { Scores } from "../../eval/metrics/scores.js";
import { roundedJson } from "../../io/files.js";
import { withProgress } from "./progress.js";
import { withSearchOptions } from "./search-options.js";
import { columns, print, wholeNumber } from "./terminal.js";

async function run(
  file: string,
  { json, ...options }: EvaluateOptions & { json?: boolean },
): Promise<void> {
  const { evaluate } = await import("../../eval/evaluate.js");
  const report = await withProgress((hooks) => evaluate(file, { ...options, ...hooks }));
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
    .option("--model <dir>", "a model folder, or large")
    .option("--outputs <file>", "one output for each row, as lines of text or as .jsonl")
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
    .option("--overwrite", "replace the file in --save-outputs")
    .option("--json", "print one JSON object")
    .action(run);
}
