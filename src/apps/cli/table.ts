import { Command } from "commander";
import type { TableOptions } from "../../eval/tables/table.js";
import { withProgress } from "./progress.js";
import { deviceOption, print, wholeNumber } from "./terminal.js";

const SHOWN = ["bleu4", "bleuOri", "ibleu", "distinct"] as const;

async function run(file: string, flags: Omit<TableOptions, "notify">): Promise<void> {
  const { runTable } = await import("../../eval/tables/table.js");
  await withProgress(async (hooks) => {
    for await (const { path, result } of runTable(file, { ...flags, ...hooks })) {
      const scores = SHOWN.flatMap((name) =>
        name in result.scores ? `${name} ${result.scores[name]?.toFixed(2)}` : [],
      );
      await print(`${path}: ${scores.join(", ")}`);
    }
  });
}

export function tableCommand(): Command {
  return new Command("table")
    .description("train and score every row of a comparison")
    .argument("<file>", "a table file, such as tables/quora.yaml")
    .option("--data <dir>", "the folder of the corpora", "corpora")
    .option("--runs <dir>", "the folder for the training runs", "runs")
    .option("--results <dir>", "the folder for the scores", "results")
    .option("--seeds <n>", "repeat with the seeds from 0 to n − 1", wholeNumber(1, 100), 1)
    .option("--only <name...>", "run these rows only")
    .option("--paper", "use each recipe's published size")
    .addOption(deviceOption())
    .action(run);
}
