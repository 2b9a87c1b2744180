import cliProgress, { SingleBar } from "cli-progress";
import type { Notify } from "../../errors.js";
import { notify } from "./terminal.js";

/** A bar with the time left on a terminal, and a line every half minute anywhere else. */
export class ProgressBar {
  private readonly bar = new SingleBar({
    format: "{bar} {percentage}% | {value}/{total} | {eta_formatted} left{detail}",
    // By default the library rounds to five seconds, and so writes "1m60s".
    formatTime: (seconds, options) => cliProgress.Format.TimeFormat(seconds, options, 1),
    barsize: 20,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    etaBuffer: 200,
    noTTYOutput: true,
    notTTYSchedule: 30_000,
    clearOnComplete: true,
    // The library otherwise turns the terminal's wrapping off, and a kill would leave it so.
    linewrap: true,
  });
  private firstUpdate: number | undefined;

  update(done: number, total: number, detail: string = ""): void {
    const payload = { detail: detail && ` | ${detail}` };
    this.firstUpdate ??= performance.now();
    if (this.bar.isActive) {
      this.bar.setTotal(total);
      this.bar.update(done, payload);
    } else if (performance.now() - this.firstUpdate > 1000) {
      // Work that is over within a second needs no bar.
      this.bar.start(total, done, payload);
    }
  }

  /** Prints a line above the bar. */
  say(message: string): void {
    notify(this.bar.isActive && process.stderr.isTTY ? `\r\u001b[K${message}` : message);
  }

  stop(): void {
    this.bar.stop();
  }
}

/** Runs work that reports its progress and notices, under a bar. */
export async function withProgress<Result>(
  work: (hooks: {
    notify: Notify;
    onProgress(done: number, total: number): void;
  }) => Promise<Result>,
): Promise<Result> {
  const bar = new ProgressBar();
  try {
    return await work({
      notify: (message) => bar.say(message),
      onProgress: (done, total) => bar.update(done, total),
    });
  } finally {
    bar.stop();
  }
}
