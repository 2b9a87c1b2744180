import { Command, Option } from "commander";
import { LARGEST_COUNT, type ParaphraseOptions } from "../paraphrase/options.js";
import { Paraphraser } from "../paraphrase/paraphraser.js";
import type { ParaphraseResult } from "../paraphrase/result.js";
import { withSearchOptions } from "./search-options.js";
import { standardInput } from "./standard-input.js";
import { notify, print, wholeNumber } from "./terminal.js";

interface Flags extends ParaphraseOptions {
  model?: string;
  device: "cpu" | "cuda";
  json?: boolean;
}

async function show(
  { paraphrases, shortfall, warnings, rejected = [] }: ParaphraseResult,
  label: string,
): Promise<void> {
  for (const { text } of paraphrases) await print(text);
  for (const { text, message } of rejected) notify(`${label}Rejected, as ${message}: ${text}`);
  for (const { message } of shortfall ? [...warnings, shortfall] : warnings) notify(label + message);
}

async function run(texts: string[], { model, device, json, ...options }: Flags): Promise<void> {
  const paraphraser = await Paraphraser.load(model, { device, notify });
  try {
    if (texts.length === 0 && process.stdin.isTTY) notify("Type a sentence and press Enter. Ctrl-D ends.");
    let number = 0;
    for await (const result of paraphraser.paraphraseAll(texts.length > 0 ? texts : standardInput(), options)) {
      if (json) {
        await print(JSON.stringify(result));
        continue;
      }
      if (number++ > 0) await print("");
      await show(result, texts.length === 1 ? "" : `Input ${number}: `);
    }
  } finally {
    await paraphraser.dispose();
  }
}

export function paraphraseCommand(): Command {
  const command = new Command("paraphrase")
    .description("say each text in other words (the default command)")
    .argument("[text...]", "each in quotes; without any, one a line from standard input")
    .option("-n, --count <n>", "paraphrases for each text", wholeNumber(1, LARGEST_COUNT), 3)
    .option("--model <dir>", "a model folder (default: the bundled model)")
    .option("--keep <phrase>", "a phrase that must not change; repeatable", (phrase, kept: string[] = []) => [
      ...kept,
      phrase,
    ])
    .addOption(
      new Option("--change <amount>", "how much to reword").choices(["low", "medium", "high"]).default("medium"),
    );
  return withSearchOptions(command)
    .option("--raw", "the model's output, unchecked")
    .option("--explain", "also list the rejected candidates, with reasons")
    .option("--json", "one line of JSON for each text")
    .action(run);
}
