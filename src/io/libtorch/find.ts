import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Device } from "../../backend/torch/addon.js";
import { InputError, type Notify } from "../../errors.js";
import { cachePath } from "../paths.js";

const PINNED_VERSION = "2.13.0";
const PINNED = `torch==${PINNED_VERSION}`;
const CPU_INDEX = "https://download.pytorch.org/whl/cpu";
/** The only parts of CUDA that the CPU half of PyPI's Linux wheel links to. */
const CUDA_RUNTIME = ["nvidia-cuda-runtime==13.0.96", "nvidia-cuda-cupti==13.0.85"];

interface Download {
  description: string;
  pipArguments: string[];
}

function supports(folder: string, device: Device): boolean {
  const library = `libtorch_${device}.${process.platform === "darwin" ? "dylib" : "so"}`;
  return existsSync(join(folder, "lib", library)) && existsSync(join(folder, "include", "ATen"));
}

function inPython(): string | undefined {
  // find_spec gives the path without importing torch, which takes seconds.
  const script = "import importlib.util as u; print(u.find_spec('torch').origin)";
  const { status, stdout } = spawnSync("python3", ["-c", script], { encoding: "utf8" });
  return status === 0 ? dirname(stdout.trim()) : undefined;
}

/** The ways to get the pinned libtorch, smallest first. */
function downloads(device: Device): Download[] {
  if (device === "cuda")
    return [{ description: "with its CUDA libraries (about 3 GB)", pipArguments: [PINNED] }];
  if (process.platform !== "linux") {
    return [
      { description: "from pip's index (about 100 MB)", pipArguments: ["--no-deps", PINNED] },
    ];
  }
  return [
    {
      description: "from PyTorch's index of CPU-only builds (about 200 MB)",
      pipArguments: [
        "--no-deps",
        "--retries=0",
        "--timeout=15",
        `--index-url=${CPU_INDEX}`,
        PINNED,
      ],
    },
    {
      description: "from pip's index, without the large CUDA libraries (about 550 MB)",
      pipArguments: ["--no-deps", PINNED, ...CUDA_RUNTIME],
    },
  ];
}

function install(folder: string, device: Device, notify: Notify): void {
  if (spawnSync("python3", ["-m", "pip", "--version"]).status !== 0) {
    throw new Error(
      "Training needs libtorch, which is installed with pip, but python3 with pip was not found. " +
        "Install it (Debian: apt install python3-pip), " +
        "or name a libtorch: otherwords setup --libtorch DIR.",
    );
  }
  mkdirSync(dirname(folder), { recursive: true });
  let failure = "";
  for (const { description, pipArguments } of downloads(device)) {
    notify(`Downloading PyTorch ${PINNED_VERSION} ${description} into ${folder}.`);
    const temporary = mkdtempSync(`${folder}.partial-`);
    const pip = ["-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"];
    const { status, stderr } = spawnSync(
      "python3",
      [...pip, "--target", temporary, ...pipArguments],
      {
        encoding: "utf8",
      },
    );
    if (status === 0) {
      rmSync(folder, { recursive: true, force: true });
      renameSync(temporary, folder);
      return;
    }
    rmSync(temporary, { recursive: true, force: true });
    failure = stderr.trim().split("\n").at(-1) ?? "";
    notify("That download failed.");
  }
  throw new Error(
    `pip could not install ${PINNED} (${failure}). ` +
      "Name a libtorch: otherwords setup --libtorch DIR.",
  );
}

/** The folder with libtorch's `include` and `lib`: `named`, else Python's, else a download. */
export function findLibtorch(device: Device, named: string | undefined, notify: Notify): string {
  if (named) {
    if (supports(named, device)) return resolve(named);
    throw new InputError(
      `${named} is not a libtorch for ${device}: it needs include/ATen and lib/libtorch_${device}.`,
    );
  }
  const fromPython = inPython();
  if (fromPython && supports(fromPython, device)) return fromPython;
  const folder = cachePath(`torch-${PINNED_VERSION}-${device}`);
  if (!supports(join(folder, "torch"), device)) install(folder, device, notify);
  return join(folder, "torch");
}
