import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { usableCores } from "../../backend/cores.js";
import { type Device, loadAddon } from "../../backend/torch/addon.js";
import { TorchEngine } from "../../backend/torch/engine.js";
import { TensorHeap } from "../../backend/torch/tensor.js";
import { InputError, type Notify } from "../../errors.js";
import { extras } from "../extras.js";
import { cachePath, packagePath } from "../paths.js";
import { writeSafely } from "../write.js";
import { findLibtorch } from "./find.js";
import { claimGpu } from "./gpus.js";

export interface SetupOptions {
  device?: Device;
  /** A libtorch folder, remembered for later runs. `LIBTORCH` names one for a single run. */
  libtorch?: string;
  /** Builds the addon with MPI, for training in several processes. */
  mpi?: boolean;
  /** How many such processes share this machine. */
  localProcesses?: number;
  /** Which of them this is, from 0. */
  localRank?: number;
  notify?: Notify;
}

const SOURCE = packagePath("native", "addon.cc");

const MPI_COMPILER = "mpicxx";

function checkPrerequisites(compiler: string, device: Device): void {
  if (process.platform === "win32")
    throw new Error("Training needs Linux or macOS. On Windows, run it under WSL.");
  if (spawnSync(compiler, ["--version"]).status !== 0) {
    if (compiler === MPI_COMPILER)
      throw new Error(
        `Training under mpirun needs ${MPI_COMPILER}. To get it: apt install libopenmpi-dev.`,
      );
    const remedy =
      process.platform === "darwin"
        ? "xcode-select --install"
        : "apt install g++ (or dnf install gcc-c++)";
    throw new Error(
      `Training needs a C++20 compiler, and "${compiler}" was not found. To get one: ${remedy}.`,
    );
  }
  if (device === "cuda" && spawnSync("nvidia-smi").status !== 0) {
    throw new InputError(
      "--device cuda needs an NVIDIA GPU and its driver, and nvidia-smi found none.",
    );
  }
}

function compile(compiler: string, libtorch: string, device: Device, addon: string): void {
  const require = extras();
  const includes = [
    join(libtorch, "include"),
    dirname(require.resolve("node-addon-api")),
    join(dirname(require.resolve("node-api-headers")), "include"),
  ];
  const temporary = `${addon}.${process.pid}.partial`;
  const flags = [
    ...["-std=c++20", "-O1", "-shared", "-fPIC", "-w", "-DNAPI_VERSION=8", "-DNAPI_CPP_EXCEPTIONS"],
    ...(compiler === MPI_COMPILER ? ["-DWITH_MPI"] : []),
    ...includes.map((folder) => `-I${folder}`),
    ...[
      SOURCE,
      "-o",
      temporary,
      `-L${join(libtorch, "lib")}`,
      "-Xlinker",
      "-rpath",
      "-Xlinker",
      join(libtorch, "lib"),
    ],
    // We call no symbol of libtorch_cuda, so the linker must be told to keep it.
    ...(process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : ["-Wl,--no-as-needed"]),
    ...["-ltorch_cpu", "-lc10", ...(device === "cuda" ? ["-ltorch_cuda", "-lc10_cuda"] : [])],
  ];
  mkdirSync(dirname(addon), { recursive: true });
  const { status, stderr } = spawnSync(compiler, flags, { encoding: "utf8", maxBuffer: 1 << 28 });
  if (status !== 0) {
    rmSync(temporary, { force: true });
    const cause = stderr.split("\n").find((line) => line.includes("error")) ?? stderr.trim();
    throw new Error(
      `The training addon did not compile against ${libtorch}: ${cause}. ` +
        "It needs a C++20 compiler and a recent libtorch; " +
        "name another with: otherwords setup --libtorch DIR.",
    );
  }
  renameSync(temporary, addon);
}

/** Gets libtorch and builds the addon against it, unless cached. Returns the addon's path. */
export async function setUp({
  device = "cpu",
  libtorch,
  mpi,
  notify = () => {},
}: SetupOptions = {}): Promise<string> {
  const compiler = mpi ? MPI_COMPILER : process.env.CXX || "c++";
  const choice = cachePath(`libtorch-${device}.txt`);
  const remembered = existsSync(choice) ? readFileSync(choice, "utf8") : "";
  const named =
    libtorch || process.env.LIBTORCH || (existsSync(remembered) ? remembered : undefined);
  const folder = findLibtorch(device, named, (message) => {
    // A download is of no use without a compiler, so a missing one is reported first.
    checkPrerequisites(compiler, device);
    notify(message);
  });
  const changed = statSync(join(folder, "lib")).mtimeMs;
  const sources = readdirSync(dirname(SOURCE)).map((file) =>
    readFileSync(join(dirname(SOURCE), file), "utf8"),
  );
  const key = createHash("sha256").update(`${folder} ${changed} ${sources}`).digest("hex");
  const addon = cachePath("addons", `${device}${mpi ? "-mpi" : ""}-${key.slice(0, 16)}.node`);
  if (!existsSync(addon)) {
    checkPrerequisites(compiler, device);
    notify(`Building the training addon against ${folder}. This takes about a minute, once.`);
    compile(compiler, folder, device, addon);
  }
  if (libtorch) await writeSafely(choice, folder);
  return addon;
}

/** Sets libtorch up first, if that has not been done. */
export async function openTorch(options: SetupOptions = {}): Promise<TorchEngine> {
  const device = options.device ?? "cpu";
  const path = await setUp(options);
  const gpu = device === "cuda" ? claimGpu(options.localRank) : undefined;
  const addon = loadAddon(path);
  if (device === "cuda" && !addon.hasCuda())
    throw new InputError("--device cuda: libtorch finds no usable GPU.");
  // libtorch counts the host's cores, even where this process may use only some of them.
  if (!process.env.OMP_NUM_THREADS) addon.setThreads(usableCores(options.localProcesses));
  return new TorchEngine(new TensorHeap(addon), device, gpu?.bfloat16 ?? addon.cpuHasBfloat16());
}
