import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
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

/** Linux wheels up to PyTorch 2.6 use the C++ ABI of GCC 4, and the addon would not link to them. */
function hasOldAbi(folder: string): boolean {
  const settings = join(folder, "share/cmake/Torch/TorchConfig.cmake");
  return existsSync(settings) && readFileSync(settings, "utf8").includes("_USE_CXX11_ABI=0");
}

/** Why pip has no PyTorch for a machine, if that is known, with the remedy. */
export function lackOfWheel(platform: string, python: string): string | undefined {
  if (platform === "darwin x64") {
    return (
      "PyTorch has no wheel for Intel Macs since 2.2. Run: conda install -c conda-forge libtorch, " +
      'and then: otherwords setup --libtorch "$CONDA_PREFIX".'
    );
  }
  if (!/^3\.\d$/.test(python)) return undefined;
  return (
    `PyTorch ${PINNED_VERSION} has no wheel for Python ${python}. Put a python3 of 3.10 or later ` +
    "first on the PATH, or name a libtorch: otherwords setup --libtorch DIR."
  );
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
  const pip = spawnSync("python3", ["-m", "pip", "--version"], { encoding: "utf8" });
  const python = /python ([\d.]+)\)/.exec(pip.stdout ?? "")?.[1] ?? "";
  const lack = lackOfWheel(`${process.platform} ${process.arch}`, python);
  if (lack) throw new Error(lack);
  if (pip.status !== 0) {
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
    const command = [
      "-m",
      "pip",
      "install",
      "--quiet",
      "--no-compile",
      "--disable-pip-version-check",
    ];
    const { status, stderr } = spawnSync(
      "python3",
      [...command, "--target", temporary, ...pipArguments],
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
    if (hasOldAbi(named))
      throw new InputError(
        `${named} has the old C++ ABI of PyTorch 2.6 and before. Name 2.7 or later.`,
      );
    if (supports(named, device)) return resolve(named);
    throw new InputError(
      `${named} is not a libtorch for ${device}: it needs include/ATen and lib/libtorch_${device}.`,
    );
  }
  const fromPython = inPython();
  if (fromPython && supports(fromPython, device) && !hasOldAbi(fromPython)) return fromPython;
  const folder = cachePath(`torch-${PINNED_VERSION}-${device}`);
  if (!supports(join(folder, "torch"), device)) install(folder, device, notify);
  return join(folder, "torch");
}
