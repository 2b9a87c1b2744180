import { createReadStream, existsSync } from "node:fs";
import { type FileHandle, open, readFile, rm, stat, truncate } from "node:fs/promises";
import { InputError } from "../errors.js";
import { jsonLines } from "../io/files.js";
import { isStream, modeOf, writeOutput } from "../io/write.js";

export interface Output<State> {
  /** The state saved by each `append` of the runs before. */
  resumed: State[];
  append(text: string, state: State): Promise<void>;
  finish(): Promise<void>;
  close(): Promise<void>;
}

/** The temporary files that exist beside an output while it is written. */
export function workFilesOf(path: string): [partial: string, progress: string] {
  return [`${path}.partial`, `${path}.progress`];
}

/** A pipe stays open for the whole run, and cannot resume. */
async function pipeOutput<State>(path: string): Promise<Output<State>> {
  const pipe = await open(path, "a");
  return {
    resumed: [],
    append: (text) => pipe.appendFile(text),
    finish: async () => {},
    close: () => pipe.close(),
  };
}

/**
 * An output that takes its name when complete, and can resume after a kill. `job` is a hash of
 * all that determines its content. With nothing to resume, it starts anew.
 */
export async function openOutput<State>(
  path: string,
  job: string,
  resume: boolean,
): Promise<Output<State>> {
  if (isStream(path)) return pipeOutput(path);
  const [partial, progress] = workFilesOf(path);
  const journal = resume ? await readFile(progress, "utf8").catch(() => "") : "";
  // A line that a kill cut short has no line break yet.
  const lines = journal.split("\n").slice(0, -1);
  const entries: { job: string; bytes: number; state: State }[] = lines.map((one) =>
    JSON.parse(one),
  );
  if (entries.some((entry) => entry.job !== job)) {
    throw new InputError(
      `${path} was begun with another input, model or options. ` +
        "Give the same again, or leave out --resume to start afresh.",
    );
  }
  const { size } = await stat(partial).catch(() => ({ size: -1 }));
  const saved = entries.filter((entry) => entry.bytes <= size);
  let bytes = saved.at(-1)?.bytes ?? 0;
  const mode = modeOf(path);
  const reopened = async (name: string, length: number): Promise<FileHandle> => {
    // By its name, since Windows cannot truncate a file that is open for appending.
    if (existsSync(name)) await truncate(name, length);
    return open(name, "a", mode === undefined ? undefined : mode | 0o600);
  };
  const log = await reopened(progress, Buffer.byteLength(jsonLines(saved)));
  const file = await reopened(partial, bytes);
  const close = async (): Promise<void> => void (await Promise.all([file.close(), log.close()]));
  return {
    resumed: saved.map(({ state }) => state),
    /** Syncs the text to disk before recording the progress that includes it. */
    async append(text, state) {
      await file.appendFile(text);
      await file.datasync();
      bytes += Buffer.byteLength(text);
      await log.appendFile(jsonLines([{ job, bytes, state }]));
    },
    async finish() {
      await close();
      await writeOutput(path, createReadStream(partial));
      for (const done of [progress, partial]) await rm(done, { force: true });
    },
    close,
  };
}
