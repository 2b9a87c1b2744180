import { type Command, Option } from "commander";
import { LARGEST_COUNT, type ParaphraseOptions } from "../../paraphrase/options.js";
import { withSearchOptions } from "./search-options.js";
import { repeated, wholeNumber } from "./terminal.js";

export interface ParaphraseFlags extends Omit<ParaphraseOptions, "signal"> {
  model?: string;
  device: "cpu" | "cuda";
  json?: boolean;
}

/** The options of every command that paraphrases. */
export function withParaphraseOptions(command: Command): Command {
  const change = new Option("--change <amount>", "how much to reword").choices([
    "low",
    "medium",
    "high",
  ]);
  command
    .option("-n, --count <n>", "paraphrases for each text", wholeNumber(1, LARGEST_COUNT), 3)
    .option("--model <dir>", "a model folder (default: the bundled model)")
    .option("--keep <phrase>", "a phrase that must not change; repeatable", repeated)
    .addOption(change.default("medium"));
  return withSearchOptions(command)
    .option("--raw", "the model's output, unchecked")
    .option("--explain", "also list the rejected candidates, with reasons");
}
