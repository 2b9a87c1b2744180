import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { linesOf, readText, roundedJson } from "../src/io/files.js";
import { processors } from "../src/io/hardware.js";
import { packagePath } from "../src/io/paths.js";
import { writeSafely } from "../src/io/write.js";

/** The script's arguments, one for each name. */
export function requireArguments(...names: string[]): string[] {
  const given = process.argv.slice(2);
  const needed = names.filter((name) => !name.startsWith("[")).length;
  if (given.length >= needed && given.length <= names.length) return given;
  console.error(`Usage: npx tsx bench/${basename(process.argv[1])} ${names.join(" ")}`);
  process.exit(2);
}

export async function rowsIn<Row>(path: string): Promise<Row[]> {
  return linesOf(await readText(path)).map((line) => JSON.parse(line));
}

/** The model-written groups of this repository, for measurements that need no corpus. */
export async function ownGroups(): Promise<{ sentences: string[]; negative?: string }[]> {
  const folder = packagePath("data/groups");
  return (
    await Promise.all(
      readdirSync(folder).map((file) =>
        rowsIn<{ sentences: string[]; negative?: string }>(join(folder, file)),
      ),
    )
  ).flat();
}

const SCRATCH = mkdtempSync(join(tmpdir(), "otherwords-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/** A path in a new folder, which goes when the process ends. */
export function scratch(name: string): string {
  return join(mkdtempSync(join(SCRATCH, "part-")), name);
}

/** A scratch file that holds a value, for a Python script to read. */
export function jsonFile(value: unknown): string {
  const path = scratch("input.json");
  writeFileSync(path, JSON.stringify(value));
  return path;
}

/** Runs a script with the Python that `PYTHON` names, and parses what it prints. */
export function python<Result>(script: string, ...parameters: string[]): Result {
  const printed = execFileSync(
    process.env.PYTHON ?? "python3",
    [packagePath(script), ...parameters],
    {
      maxBuffer: 1e9,
    },
  );
  return JSON.parse(String(printed));
}

/** From a process's status on Linux. `maxRSS` would count the peak of the process that started it. */
export function peakMegabytesIn(status: string): number {
  return Math.round((Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024) / 1e6);
}

const REPORT_MEMORY =
  "data:text/javascript,import fs from 'node:fs';process.on('exit',()=>console.error(fs.readFileSync('/proc/self/status','utf8')))";

/** Runs the built command in a fresh process, and measures it. */
export function otherwords(
  parameters: string[],
  input: string = "",
): { seconds: number; peakMegabytes: number; stdout: string } {
  const start = performance.now();
  const call = ["--import", REPORT_MEMORY, packagePath("dist/apps/cli/main.js"), ...parameters];
  const { status, stdout, stderr } = spawnSync(process.execPath, call, {
    input,
    encoding: "utf8",
    maxBuffer: 1e9,
  });
  if (status !== 0) throw new Error(stderr);
  return {
    seconds: (performance.now() - start) / 1000,
    peakMegabytes: peakMegabytesIn(stderr),
    stdout,
  };
}

/** Runs another script of this folder in a fresh process, and parses what it prints. */
export function typescript<Result>(script: string, ...parameters: string[]): Result {
  const call = ["--import", import.meta.resolve("tsx"), packagePath(script), ...parameters];
  return JSON.parse(String(execFileSync(process.execPath, call, { maxBuffer: 1e9 })));
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Writes `results/<name>.json`, with the hardware and the command. */
export async function keep(name: string, figures: object): Promise<void> {
  const command = ["npx tsx", `bench/${basename(process.argv[1])}`, ...process.argv.slice(2)].join(
    " ",
  );
  const text = roundedJson({ ...figures, hardware: processors(), command }, 2);
  await writeSafely(packagePath("results", `${name}.json`), `${text}\n`);
  console.log(text);
}

export async function workplaceSentences(): Promise<string[]> {
  const groups = await rowsIn<{ source: string }>(packagePath("data/written/work-04.jsonl"));
  return groups.map(({ source }) => source);
}
