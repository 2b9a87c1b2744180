import { Command, InvalidArgumentError, Option } from "commander";
import type { Shard } from "../../augment/shard.js";
import type { AugmentOptions, Summary } from "../augment.js";
import { withParaphraseOptions } from "./paraphrase-options.js";
import { withProgress } from "./progress.js";
import { notify, print, repeated, wholeNumber } from "./terminal.js";

function parseShard(text: string): Shard {
  const [index, count] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Expected I/N with I from 1 to N, such as 1/4.");
}

function described({ rows, additions, shortfalls }: Summary, written: string): string {
  const reasons = Object.entries(shortfalls).sort(([, a], [, b]) => b - a);
  const short = reasons.map(([reason, times]) => `${reason} ${times}`).join(", ") || "none";
  return `Wrote ${written}. Rows: ${rows}. Additions: ${additions}. Shortfalls: ${short}.`;
}

async function run(
  path: string,
  { json, ...options }: AugmentOptions & { json?: boolean },
): Promise<void> {
  const { augment } = await import("../augment.js");
  const summary = await withProgress(({ notify, onProgress }) =>
    augment(path, {
      ...options,
      notify,
      onProgress,
      onResult({ rejected = [], warnings, shortfall }, line, file) {
        if (!options.explain) return;
        const place = file === path ? `Line ${line}` : `${file}, line ${line}`;
        for (const { text, message } of rejected)
          notify(`${place}: Rejected, as ${message}: ${text}`);
        for (const { message } of shortfall ? [...warnings, shortfall] : warnings)
          notify(`${place}: ${message}`);
      },
    }),
  );
  if (json) await print(JSON.stringify(summary));
  else notify(described(summary, options.review ?? options.out ?? ""));
}

export function augmentCommand(): Command {
  const apply = new Option(
    "--apply <file>",
    "merge the accepted rows of that sheet, edits included",
  );
  const perLabel = new Option("--per-label <n>", "fill each label up to this many examples");
  const command = new Command("augment")
    .description("add paraphrases to a table or to Rasa data, or reword text and Markdown")
    .argument("<path>", "CSV, TSV, .xlsx, JSON, JSON Lines, YAML, Markdown, text, or a folder")
    .option("--out <path>", "the file to write, or the folder for a folder")
    .option("--overwrite", "replace the file in --out")
    .option("--encoding <name>", "the input's encoding, such as windows-1252 (default: UTF-8)")
    .option("--column <name>", "the column of the text, or a field such as vars.question")
    .option("--label <name>", "an intent to reword, or the column of labels; repeatable", repeated)
    .addOption(perLabel.argParser(wholeNumber(1)).conflicts("count"))
    .option("--encoder <name>", "a sentence encoder, to refuse what is nearer to another label")
    .option("--shard <i/n>", "do only the i-th of n parts", parseShard)
    .option("--resume", "go on from where a run stopped")
    .option("--review <file>", "write only proposals, as a CSV sheet with an accept column")
    .addOption(apply.conflicts(["review", "shard", "resume"]));
  return withParaphraseOptions(command).option("--json", "print the summary as JSON").action(run);
}
