// The one way to write a file.
import { lstatSync, readlinkSync, realpathSync, type Stats, statSync } from "node:fs";
import { mkdir, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { pipeline, Readable } from "node:stream";
import { createGzip } from "node:zlib";
import { InputError } from "../errors.js";
import { openLocked } from "./lock.js";

export type Content = string | Uint8Array | AsyncIterable<Uint8Array> | Iterable<string>;

const STANDARD_STREAM = /^\/(?:dev\/(?:stdout|stderr|fd\/\d+)|proc\/self\/fd\/\d+)$/;
const FORMAT_ENDING =
  /^\.(?:csv|tsv|tab|jsonl?|ndjson|ya?ml|mdx?|markdown|te?xt|html?|xlsx?|ods|xml|parquet|zip|bz2|xz|zst)$/;

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Whether a path is a pipe or a device, which is written into and never replaced. */
export function isStream(path: string): boolean {
  const found = statOf(path);
  return (
    STANDARD_STREAM.test(path) || (found !== undefined && !found.isFile() && !found.isDirectory())
  );
}

/** The file that a path stands for, through any links, even if it does not exist yet. */
function realTarget(path: string, links: number = 0): string {
  if (statOf(path)) return realpathSync(path);
  const dangling =
    links < 40 &&
    statOf(dirname(path))?.isDirectory() &&
    lstatSync(path, { throwIfNoEntry: false });
  return dangling
    ? realTarget(resolve(dirname(path), readlinkSync(path)), links + 1)
    : resolve(path);
}

/** The permissions of a file, which whatever replaces it keeps. */
export function modeOf(path: string): number | undefined {
  const found = statOf(path);
  return found?.isFile() ? found.mode & 0o7777 : undefined;
}

/** Writes beside the file and then renames, so that a kill or a rival leaves one whole content. */
export async function writeSafely(path: string, content: Content): Promise<void> {
  if (isStream(path)) return writeFile(path, content, { flag: "a" });
  const target = realTarget(path);
  const draft = `${target}.writing`;
  await mkdir(dirname(target), { recursive: true });
  const file = await openLocked(draft, true);
  try {
    const mode = modeOf(target);
    if (mode !== undefined) await file.chmod(mode);
    await file.truncate();
    await writeFile(file, content);
    await file.sync();
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  } finally {
    await file.close();
  }
}

/** Writes a file that a user has named, packing it if its name ends in `.gz`. */
export function writeOutput(path: string, content: Content): Promise<void> {
  if (!/\.gz$/i.test(path)) return writeSafely(path, content);
  return writeSafely(
    path,
    pipeline(
      Readable.from(content instanceof Uint8Array ? [content] : content),
      createGzip(),
      () => {},
    ),
  );
}

/** Refuses a name that promises another format than it will hold. An unknown ending promises none. */
export function checkEnding(path: string | undefined, endings: string[]): void {
  const ending = extname((path ?? "").toLowerCase().replace(/\.gz$/, ""));
  if (!FORMAT_ENDING.test(ending) || endings.includes(ending)) return;
  throw new InputError(
    `${path} would not hold ${ending} data. End its name in ${endings.join(" or ")}.`,
  );
}

type Paths = (string | undefined)[];

/** Throws if an output is an input or another output, even through a link. */
export function checkDistinct(inputs: Paths, outputs: Paths): void {
  const identity = (path: string): string => {
    const found = statOf(path) && statSync(path, { bigint: true });
    return found ? `${found.dev} ${found.ino}` : realTarget(path);
  };
  const taken = new Set(inputs.flatMap((path) => (path ? [identity(path)] : [])));
  for (const path of outputs) {
    if (!path || statOf(path)?.isCharacterDevice()) continue;
    if (taken.has(identity(path)))
      throw new InputError(`Writing ${path} would replace a file that this command uses.`);
    if (statOf(path)?.isDirectory()) throw new InputError(`${path} is a folder, not a file.`);
    taken.add(identity(path));
  }
}

/** Runs `work` while no other command can claim `path`. Folders made for it go if they stay empty. */
export async function withLock<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const lockPath = `${realTarget(path)}.lock`;
  const made = await mkdir(dirname(lockPath), { recursive: true });
  const file = await openLocked(lockPath, false);
  if (!file)
    throw new InputError(`Another run is writing ${path}. Wait for it, or write elsewhere.`);
  try {
    return await work();
  } finally {
    await rm(lockPath, { force: true });
    await file.close();
    for (let folder = dirname(lockPath); made && folder.startsWith(made); folder = dirname(folder))
      await rmdir(folder).catch(() => {});
  }
}

export interface Claim {
  inputs: Paths;
  outputs: Paths;
  overwrite?: boolean;
}

/** Runs a command's work with its outputs locked, having made sure that writing them loses nothing. */
export async function withOutputs<Result>(
  { inputs, outputs, overwrite }: Claim,
  work: () => Promise<Result>,
): Promise<Result> {
  checkDistinct(inputs, outputs);
  const files = outputs.flatMap((path) => (path && !isStream(path) ? path : []));
  const checkedWork = async (): Promise<Result> => {
    const taken = overwrite ? undefined : files.find(statOf);
    if (taken)
      throw new InputError(`${taken} exists. Use --overwrite to replace it, or write elsewhere.`);
    return work();
  };
  return files.reduceRight((inner, path) => () => withLock(path, inner), checkedWork)();
}
