import { Command, InvalidArgumentError, Option } from "commander";
import type { Summary } from "../../augment/augment.js";
import type { ReadOptions } from "../../augment/documents/document.js";
import type { Shard } from "../../augment/shard.js";
import { InputError, parseStrictly } from "../../errors.js";
import { paraphraseSettings } from "../../paraphrase/options.js";
import { openBackend } from "../node.js";
import { type ParaphraseFlags, withParaphraseOptions } from "./paraphrase-options.js";
import { withProgress } from "./progress.js";
import { notify, print, repeated } from "./terminal.js";

interface Flags extends ParaphraseFlags, ReadOptions {
  out?: string;
  review?: string;
  apply?: string;
  shard?: Shard;
  resume?: boolean;
  overwrite?: boolean;
}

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

async function run(file: string, flags: Flags): Promise<void> {
  const {
    out,
    review,
    apply,
    shard,
    resume,
    overwrite,
    encoding,
    column,
    label,
    model,
    judge,
    device,
    json,
    ...options
  } = flags;
  const target = review ?? out;
  if (target === undefined)
    throw new InputError("Name the file to write with --out, or a sheet with --review.");
  if (review && out) notify(`${out} is not written until the review is merged with --apply.`);
  const settings = parseStrictly(paraphraseSettings, options, "Wrong options");
  const summary = apply
    ? await (await import("../../augment/apply.js")).applyReview(file, apply, {
        out: target,
        overwrite,
        encoding,
        column,
        label,
      })
    : await withProgress(async ({ notify, onProgress }) =>
        (await import("../../augment/augment.js")).augment(file, {
          ...{
            out: target,
            review: review !== undefined,
            shard,
            resume,
            overwrite,
            encoding,
            column,
            label,
            settings,
            onProgress,
          },
          openBackend: () => openBackend(model, { judge, device, notify }),
          onResult(line, { rejected = [], warnings, shortfall }) {
            if (!settings.explain) return;
            for (const { text, message } of rejected)
              notify(`Line ${line}: Rejected, as ${message}: ${text}`);
            for (const { message } of shortfall ? [...warnings, shortfall] : warnings)
              notify(`Line ${line}: ${message}`);
          },
        }),
      );
  if (json) await print(JSON.stringify(summary));
  else notify(described(summary, target));
}

export function augmentCommand(): Command {
  const apply = new Option(
    "--apply <file>",
    "merge the accepted rows of that sheet, edits included",
  );
  const command = new Command("augment")
    .description("add paraphrases to a table or to Rasa data, or reword text and Markdown")
    .argument("<file>", "CSV, TSV, JSON, JSON Lines, Rasa NLU YAML, Markdown or plain text")
    .option("--out <file>", "the file to write")
    .option("--overwrite", "replace the file in --out")
    .option("--encoding <name>", "the input's encoding, such as windows-1252 (default: UTF-8)")
    .option("--column <name>", "the column that holds the text")
    .option("--label <name>", "an intent to reword, or the column of labels; repeatable", repeated)
    .option("--shard <i/n>", "do only the i-th of n parts", parseShard)
    .option("--resume", "go on from where a run stopped")
    .option("--review <file>", "write only proposals, as a CSV sheet with an accept column")
    .addOption(apply.conflicts(["review", "shard", "resume"]));
  return withParaphraseOptions(command).option("--json", "print the summary as JSON").action(run);
}
