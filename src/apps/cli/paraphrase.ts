import { Command } from "commander";
import type { ParaphraseResult } from "../../paraphrase/result.js";
import { Paraphraser } from "../node.js";
import { type ParaphraseFlags, withParaphraseOptions } from "./paraphrase-options.js";
import { standardInput } from "./standard-input.js";
import { notify, print } from "./terminal.js";

async function show(
  { paraphrases, shortfall, warnings, rejected = [] }: ParaphraseResult,
  label: string,
): Promise<void> {
  for (const { text } of paraphrases) await print(text);
  for (const { text, message } of rejected) notify(`${label}Rejected, as ${message}: ${text}`);
  for (const { message } of shortfall ? [...warnings, shortfall] : warnings)
    notify(label + message);
}

async function run(
  texts: string[],
  { model, prefix, judge, device, jobs, json, ...options }: ParaphraseFlags,
): Promise<void> {
  const paraphraser = await Paraphraser.load(model, { prefix, judge, device, jobs, notify });
  try {
    if (texts.length === 0 && process.stdin.isTTY)
      notify("Type a sentence and press Enter. Ctrl-D ends.");
    let number = 0;
    for await (const result of paraphraser.paraphraseAll(
      texts.length > 0 ? texts : standardInput(),
      options,
    )) {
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
    .argument("[text...]", "each in quotes; without any, one a line from standard input");
  return withParaphraseOptions(command)
    .option("--json", "one line of JSON for each text")
    .action(run);
}
