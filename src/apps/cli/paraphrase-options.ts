import { type Command, InvalidArgumentError, Option } from "commander";
import { messageOf } from "../../errors.js";
import type { Jobs } from "../../io/pool.js";
import { LARGEST_COUNT, type ParaphraseOptions, STYLES } from "../../paraphrase/options.js";
import { withSearchOptions } from "./search-options.js";
import { wholeNumber } from "./terminal.js";

export interface ModelFlags {
  model?: string;
  prefix?: string;
  judge?: string;
  device: "cpu" | "cuda";
  jobs?: Jobs;
}

export interface ParaphraseFlags extends ModelFlags, Omit<ParaphraseOptions, "signal"> {
  json?: boolean;
}

export function withModelOptions(command: Command): Command {
  return command
    .option("--model <name>", "a model folder, large, or a T5 checkpoint (default: bundled)")
    .option("--prefix <text>", "what a T5 checkpoint expects before a source")
    .option("--judge <dir>", "a Judge's folder (default: the bundled Judge, for English)");
}

const PATTERN = /^\/(.+)\/(g?i?m?s?u?)$/s;

/** A value between slashes may also be a path, so it is kept as a phrase too. */
function kept(value: string, earlier: (string | RegExp)[] = []): (string | RegExp)[] {
  const [, source, flags] = PATTERN.exec(value) ?? [];
  try {
    return [...earlier, value, ...(source ? [new RegExp(source, flags)] : [])];
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}.`);
  }
}

export function keepOption(): Option {
  const help = "a phrase, or a /regular expression/, that must not change; repeatable";
  return new Option("--keep <phrase>", help).argParser(kept);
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
    .addOption(keepOption())
    .addOption(change.default("medium"))
    .addOption(new Option("--style <name>", "a style to write in").choices(STYLES))
    .option("--like <sentence>", "a sentence whose form to follow");
  return withSearchOptions(command)
    .option("--raw", "the model's output, unchecked")
    .option("--explain", "also list the rejected candidates, with reasons");
}
