import { join } from "node:path";
import { Command, Option } from "commander";
import type { RegroupOptions } from "../../datasets/regroup/regroup.js";
import type { Split, SplitSettings } from "../../datasets/split.js";
import { seenShare, statisticsOf } from "../../datasets/statistics.js";
import { jsonLines } from "../../io/files.js";
import { withOutputs, writeSafely } from "../../io/write.js";
import { withProgress } from "./progress.js";
import { notify, print, realNumber, seedOption, wholeNumber } from "./terminal.js";

const PARTS = ["train", "valid", "test"] as const;

type SplitFlags = Pick<SplitSettings, "seed" | "by"> & {
  out: string;
  valid?: number;
  test?: number;
  overwrite?: boolean;
};

function statisticsTable(split: Split): string {
  const header = [
    "",
    "rows",
    "sentences",
    "distinct",
    "mean tokens",
    "vocabulary",
    "seen in train",
  ];
  const rows = PARTS.map((part) => {
    const { rows, sentences, distinctSentences, meanTokens, vocabulary } = statisticsOf(
      split[part],
    );
    const seen =
      part === "train" ? "" : `${(100 * seenShare(split.train, split[part])).toFixed(1)}%`;
    return [part, rows, sentences, distinctSentences, meanTokens.toFixed(1), vocabulary, seen].map(
      String,
    );
  });
  const line = (cells: string[]): string =>
    cells.map((cell, column) => cell.padStart(Math.max(7, header[column].length))).join("  ");
  return [header, ...rows].map((cells) => line(cells).trimEnd()).join("\n");
}

async function split(file: string, { out, overwrite, ...flags }: SplitFlags): Promise<void> {
  const { filesOf, readCorpus } = await import("../../datasets/read.js");
  const { splitCorpus, toRow } = await import("../../datasets/split.js");
  const paths = PARTS.map((part) => join(out, `${part}.jsonl`));
  const groups = await readCorpus(file, notify);
  const sizes = {
    valid: flags.valid ?? Math.ceil(groups.length / 20),
    test: flags.test ?? Math.ceil(groups.length / 10),
  };
  const parts = splitCorpus(groups, { ...flags, ...sizes });
  await withOutputs({ inputs: filesOf(file), outputs: paths, overwrite }, async () => {
    for (const [index, part] of PARTS.entries())
      await writeSafely(paths[index], jsonLines(parts[part].map(toRow)));
  });
  for (const part of ["valid", "test"] as const) {
    if (parts[part].length === sizes[part]) continue;
    notify(
      `${part} has ${parts[part].length} rows in place of ${sizes[part]}: ` +
        "the sets of connected rows are too large to fill it.",
    );
  }
  await print(statisticsTable(parts));
}

export function splitCommand(): Command {
  const by = new Option(
    "--by <unit>",
    "sentence keeps rows that share one together; row splits as the SCSVED paper did",
  );
  return new Command("split")
    .description("split a corpus into train, valid and test")
    .argument("<file>", "pairs or groups")
    .requiredOption("--out <dir>", "the folder for the three files")
    .option("--valid <n>", "rows for validation (default: 5%)", wholeNumber(0))
    .option("--test <n>", "rows for testing (default: 10%)", wholeNumber(0))
    .addOption(seedOption())
    .addOption(by.choices(["sentence", "row"]).default("sentence"))
    .option("--overwrite", "replace the files in --out")
    .action(split);
}

export function regroupCommand(): Command {
  const threshold = new Option("--threshold <x>", "keep pairs whose cosine is above this");
  return new Command("regroup")
    .description("turn groups into pairs, and keep those that are close in meaning (COCO-P)")
    .argument("<file>", "groups or pairs")
    .requiredOption("--out <file>", "the kept pairs, as JSON Lines")
    .addOption(threshold.argParser(realNumber(-1, 1)).conflicts("keepShare"))
    .option(
      "--keep-share <x>",
      "keep this share of the pairs, the closest (default: 0.38)",
      realNumber(0, 1),
    )
    .option("--overwrite", "replace the files in --out and --report")
    .option("--encoder <name>", "the sentence encoder: a Hugging Face model or a folder")
    .option("--report <file>", "write an HTML report")
    .option("--paraphrases <file>", "true paraphrases, for comparison in the report")
    .action(async (file: string, options: RegroupOptions) => {
      const { regroup } = await import("../../datasets/regroup/regroup.js");
      const { kept, pairs, groups, cut } = await withProgress((hooks) =>
        regroup(file, { ...options, ...hooks }),
      );
      await print(
        `Kept ${kept} of ${pairs} pairs from ${groups} groups, ` +
          `cutting at cosine ${cut.toFixed(3)}, in ${options.out}.`,
      );
    });
}
