import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll } from "vitest";
import { jsonLines } from "../../src/io/files.js";
import { packagePath } from "../../src/io/paths.js";

export const COMMAND = packagePath("dist/apps/cli/main.js");

/** A temporary folder that goes when the test file ends. */
export function workspace() {
  const root = mkdtempSync(join(tmpdir(), "otherwords-"));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  const path = (name) => join(root, name);
  return {
    path,
    /** A module of src/ as a file that plain Node can import. */
    compiled(module) {
      const outfile = path("compiled.mjs");
      const entryPoints = [packagePath("src", module)];
      buildSync({ entryPoints, outfile, bundle: true, format: "esm", platform: "node" });
      symlinkSync(packagePath("node_modules"), path("node_modules"));
      return outfile;
    },
    /** Text or bytes as they are, and a list as JSON Lines. */
    write(name, content) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), Array.isArray(content) ? jsonLines(content) : content);
      return path(name);
    },
  };
}

export function parseLines(text) {
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export function readLines(path) {
  return parseLines(readFileSync(path, "utf8"));
}

export function otherwords(parameters, { input = "", env = {} } = {}) {
  return spawnSync(process.execPath, [COMMAND, ...parameters], {
    input,
    encoding: "utf8",
    env: { ...process.env, ...env },
  });
}
