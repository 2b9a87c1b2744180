import { type Command, Option } from "commander";
import { LARGEST_COUNT, type ParaphraseOptions, STYLES } from "../../paraphrase/options.js";
import { withSearchOptions } from "./search-options.js";
import { repeated, wholeNumber } from "./terminal.js";

export interface ModelFlags {
  model?: string;
  judge?: string;
  device: "cpu" | "cuda";
}

export interface ParaphraseFlags extends ModelFlags, Omit<ParaphraseOptions, "signal"> {
  json?: boolean;
}

export function withModelOptions(command: Command): Command {
  return command
    .option("--model <dir>", "a model folder, or large (default: the bundled model)")
    .option("--judge <dir>", "a Judge's folder (default: the bundled Judge, for English)");
}

/** The options of every command that paraphrases. */
export function withParaphraseOptions(command: Command): Command {
  const change = new Option("--change <amount>", "how much to reword").choices([
    "low",
    "medium",
    "high",
  ]);
  withModelOptions(command)
    .option("-n, --count <n>", "paraphrases for each text", wholeNumber(1, LARGEST_COUNT), 3)
    .option("--keep <phrase>", "a phrase that must not change; repeatable", repeated)
    .addOption(change.default("medium"))
    .addOption(new Option("--style <name>", "a style to write in").choices(STYLES));
  return withSearchOptions(command)
    .option("--raw", "the model's output, unchecked")
    .option("--explain", "also list the rejected candidates, with reasons");
}
