// Locks held by the operating system, which drops them when their process dies.
import { constants, type FileHandle, open, stat } from "node:fs/promises";
import { createRequire } from "node:module";

/** The package is pinned, since its version 1.6.0 crashes Node 20 as it loads. */
interface Locks {
  tryLock(descriptor: number): boolean;
  waitForLock(descriptor: number): Promise<void>;
}

/** Where the platform or the file system has no locks, every attempt succeeds. */
async function lock({ fd }: FileHandle, wait: boolean): Promise<boolean> {
  try {
    const { tryLock, waitForLock } = createRequire(import.meta.url)(
      "fs-native-extensions",
    ) as Locks;
    if (tryLock(fd)) return true;
    if (wait) await waitForLock(fd);
    return wait;
  } catch {
    return true;
  }
}

/**
 * Opens or creates a file, and locks it until it is closed. Without `wait`, gives undefined if
 * another holds it. Its holder may remove or rename it before closing it.
 */
export async function openLocked(path: string, wait: true): Promise<FileHandle>;
export async function openLocked(path: string, wait: false): Promise<FileHandle | undefined>;
export async function openLocked(path: string, wait: boolean): Promise<FileHandle | undefined> {
  for (;;) {
    const file = await open(path, constants.O_RDWR | constants.O_CREAT);
    const locked = await lock(file, wait);
    const named = await stat(path, { bigint: true }).catch(() => undefined);
    if (locked && named?.ino === (await file.stat({ bigint: true })).ino) return file;
    await file.close();
    if (!locked) return undefined;
  }
}
