// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
// It is plain JavaScript because it runs before the compiler is installed.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Runs npm unless `stamp` is newer than all the inputs. Standard output is left to the results. */
function make(stamp, inputs, command) {
  if (inputs.every((input) => changed(input) < changed(stamp))) return;
  const { status } = spawnSync(`npm ${command}`, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, "");
}

const sources = ["src", "web"].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
);
// No package needs its install script, and that of onnxruntime-node downloads CUDA libraries that we never use.
make(
  "node_modules/.installed",
  ["package-lock.json"],
  "ci --include=dev --ignore-scripts --no-audit --no-fund",
);
make(
  "dist/.built",
  ["package-lock.json", "tsconfig.json", "tsconfig.build.json", "scripts/bundle.mjs", ...sources],
  "run --silent build",
);
