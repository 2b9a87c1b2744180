import { Command } from "commander";
import { InputError } from "../../errors.js";
import type { Pair } from "../../paraphrase/options.js";
import type { Comparison } from "../../paraphrase/result.js";
import { Paraphraser } from "../node.js";
import { keepOption, type ModelFlags, withModelOptions } from "./paraphrase-options.js";
import { deviceOption, jobsOption, notify, print } from "./terminal.js";

interface Flags extends ModelFlags {
  pairs?: string;
  keep?: (string | RegExp)[];
  json?: boolean;
}

function described({ accepted, meaning, fluency, change, reasons }: Comparison): string {
  const scores = Object.entries({ meaning, fluency, change }).flatMap(([name, value]) =>
    value === null ? [] : `${name} ${value.toFixed(2)}`,
  );
  const verdict = accepted
    ? "Accepted"
    : `Refused: ${reasons.map(({ message }) => message).join("; ")}`;
  return scores.length > 0 ? `${verdict} (${scores.join(", ")})` : verdict;
}

async function pairsOf(source?: string, target?: string, file?: string): Promise<Pair[]> {
  if (file === undefined && source !== undefined && target !== undefined)
    return [{ source, target }];
  if (file !== undefined && source === undefined)
    return (await import("../../datasets/read.js")).readPairs(file);
  throw new InputError("Give a source and a target, each in quotes, or else a file with --pairs.");
}

async function run(
  source: string | undefined,
  target: string | undefined,
  flags: Flags,
): Promise<void> {
  const { model, prefix, judge, device, jobs, keep, json } = flags;
  const pairs = await pairsOf(source, target, flags.pairs);
  const paraphraser = await Paraphraser.load(model, { prefix, judge, device, jobs, notify });
  try {
    for await (const comparison of paraphraser.compareAll(pairs, { keep }))
      await print(json ? JSON.stringify(comparison) : described(comparison));
  } finally {
    await paraphraser.dispose();
  }
}

export function compareCommand(): Command {
  const command = new Command("compare")
    .description("check whether a rewording is faithful and well formed, whoever wrote it")
    .argument("[source]", "the original, in quotes")
    .argument("[target]", "its rewording, in quotes")
    .option("--pairs <file>", "any file of pairs that train reads; a line for each row")
    .addOption(keepOption());
  return withModelOptions(command)
    .addOption(deviceOption())
    .addOption(jobsOption())
    .option("--json", "one line of JSON for each pair")
    .action(run);
}
