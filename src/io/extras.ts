// Packages that only training, scoring and reports need. They are optional peers, fetched on first use.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import type { Notify } from "../errors.js";
import { cachePath } from "./paths.js";
import { PACKAGE } from "./version.js";

const EXTRAS = PACKAGE.peerDependencies;

function hasAll(require: NodeJS.Require): boolean {
  const folders = require.resolve.paths("otherwords") ?? [];
  return Object.keys(EXTRAS).every((name) => folders.some((one) => existsSync(join(one, name))));
}

/** Installs beside `folder` and then renames, so that a folder that exists is whole. */
function install(folder: string, manifest: string, notify: Notify): void {
  notify("Fetching the packages for training and scoring with npm. This happens once.");
  mkdirSync(dirname(folder), { recursive: true });
  const partial = mkdtempSync(`${folder}-`);
  try {
    writeFileSync(join(partial, "package.json"), manifest);
    const command = "npm install --prefix . --ignore-scripts --no-audit --fetch-retries 0";
    const { status } = spawnSync(command, { cwd: partial, shell: true, stdio: "ignore" });
    if (status !== 0) {
      const names = Object.entries(EXTRAS).map((entry) => entry.join("@"));
      throw new Error(
        "Training and scoring need packages that npm could not fetch. Run this again with a " +
          `network, or add them to your project: npm install ${names.join(" ")}`,
      );
    }
    renameSync(partial, folder);
  } catch (error) {
    // Another process may have finished first.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

/** A `require` that finds the extras: in the user's project if it has them all, or in the cache. */
export function extras(notify: Notify = console.warn): NodeJS.Require {
  const own = createRequire(import.meta.url);
  if (hasAll(own)) return own;
  const manifest = JSON.stringify({ private: true, dependencies: EXTRAS });
  const folder = cachePath("extras", crc32(manifest).toString(16));
  if (!existsSync(folder)) install(folder, manifest, notify);
  return createRequire(join(folder, "package.json"));
}
