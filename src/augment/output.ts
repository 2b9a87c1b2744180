import { type FileHandle, mkdir, open, readFile, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../errors.js";
import { writeSafely } from "../io/files.js";

/** An output file that is renamed into place when complete, and can resume after a kill. */
export class ResumableOutput<State> {
  private constructor(
    private readonly path: string,
    private readonly file: FileHandle,
    private readonly job: string,
    private bytes: number,
    /** The state saved by the previous run's last `append`. */
    readonly resumed: State | undefined,
  ) {}

  /** The temporary files that exist beside the output while it is written. */
  static workFiles(path: string): [partial: string, progress: string] {
    return [`${path}.partial`, `${path}.progress`];
  }

  /** `job` is a hash of all that determines the content. With nothing to resume, starts anew. */
  static async open<State>(
    path: string,
    job: string,
    resume: boolean,
  ): Promise<ResumableOutput<State>> {
    const [partial, progress] = ResumableOutput.workFiles(path);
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
    const { bytes = 0, state } = saved && saved.bytes <= size ? saved : {};
    await mkdir(dirname(path), { recursive: true });
    if (!state) await rm(progress, { force: true });
    const file = await open(partial, "a");
    await file.truncate(bytes);
    return new ResumableOutput(path, file, job, bytes, state);
  }

  /** Syncs the text to disk before recording the progress that includes it. */
  async append(text: string, state: State): Promise<void> {
    await this.file.appendFile(text);
    await this.file.datasync();
    this.bytes += Buffer.byteLength(text);
    const [, progress] = ResumableOutput.workFiles(this.path);
    await writeSafely(progress, JSON.stringify({ job: this.job, bytes: this.bytes, state }));
  }

  async finish(): Promise<void> {
    const [partial, progress] = ResumableOutput.workFiles(this.path);
    await this.close();
    await rename(partial, this.path);
    await rm(progress, { force: true });
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
