import { createReadStream } from "node:fs";
import { type FileHandle, open, readFile, rm, stat, truncate } from "node:fs/promises";
import { InputError } from "../errors.js";
import { isStream, modeOf, writeOutput, writeSafely } from "../io/write.js";

export interface Output<State> {
  /** The state saved by the previous run's last `append`. */
  resumed?: State;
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
  const saved = resume
    ? await readFile(progress, "utf8")
        .then(JSON.parse)
        .catch(() => undefined)
    : undefined;
  if (saved && saved.job !== job) {
    throw new InputError(
      `${path} was begun with another input, model or options. ` +
        "Give the same again, or leave out --resume to start afresh.",
    );
  }
  const { size } = await stat(partial).catch(() => ({ size: -1 }));
  let { bytes = 0, state: resumed } = saved && saved.bytes <= size ? saved : {};
  if (!resumed) await rm(progress, { force: true });
  // By its name, since Windows cannot truncate a file that is open for appending.
  if (size > 0) await truncate(partial, bytes);
  const mode = modeOf(path);
  const file: FileHandle = await open(partial, "a", mode === undefined ? undefined : mode | 0o600);
  return {
    resumed,
    /** Syncs the text to disk before recording the progress that includes it. */
    async append(text, state) {
      await file.appendFile(text);
      await file.datasync();
      bytes += Buffer.byteLength(text);
      await writeSafely(progress, JSON.stringify({ job, bytes, state }));
    },
    async finish() {
      await file.close();
      await writeOutput(path, createReadStream(partial));
      for (const done of [progress, partial]) await rm(done, { force: true });
    },
    close: () => file.close(),
  };
}
