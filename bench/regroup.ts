// The time and memory of `regroup`, on a corpus and on a tenth of its groups.
import { readCorpus } from "../src/datasets/read.js";
import { jsonLines } from "../src/io/files.js";
import { writeSafely } from "../src/io/write.js";
import { keep, otherwords, requireArguments, scratch } from "./measure.js";

const [file] = requireArguments("GROUPS_FILE");
const groups = await readCorpus(file, console.error);
const tenth = scratch("tenth.jsonl");
await writeSafely(tenth, jsonLines(groups.slice(0, Math.round(groups.length / 10))));

function measure(path: string): { seconds: number; peakMegabytes: number; summary: string } {
  const { stdout, ...cost } = otherwords([
    "regroup",
    path,
    "--out",
    scratch("pairs.jsonl"),
    "--report",
    scratch("report.html"),
  ]);
  return { ...cost, summary: stdout.replace(/, in .*/s, "") };
}

const [small, whole] = [measure(tenth), measure(file)];
await keep("bench/regroup", { whole, tenth: small, timeRatio: whole.seconds / small.seconds });
