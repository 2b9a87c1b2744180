import { once } from "node:events";
import { InvalidArgumentError, Option } from "commander";
import { type Jobs, MOST_JOBS } from "../../io/pool.js";

/** Writes a result to standard output, waiting while a slow reader catches up. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
}

/** Writes progress or a notice to standard error. */
export function notify(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** Names and values in two columns. */
export function columns(rows: [string, string | number][]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, value]) => `${name.padEnd(width)}  ${value}`).join("\n");
}

export function wholeNumber(
  least: number,
  most: number = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range =
      most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Expected a whole number ${range}.`);
  };
}

export function realNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (text.trim() !== "" && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a number from ${least} to ${most}.`);
  };
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function deviceOption(): Option {
  return new Option("--device <device>", "where to compute")
    .choices(["cpu", "cuda"])
    .default("cpu");
}

export function jobsOption(): Option {
  return new Option("--jobs <n>", "processes for bulk work")
    .argParser<Jobs>((text) => (text === "auto" ? text : wholeNumber(1, MOST_JOBS)(text)))
    .default("auto", "one for each core");
}

export function seedOption(): Option {
  return new Option("--seed <n>", "the seed of every random choice")
    .argParser(wholeNumber(0))
    .default(0);
}
