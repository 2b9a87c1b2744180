import { expect, test } from "vitest";
import { cpuQuota, usableCores } from "../../src/backend/cores.js";
import { launchedRank } from "../../src/train/distributed/launcher.js";
import { workspace } from "../support/files.js";

const { path, write } = workspace();

test.each([
  ["two", { "cpu.max": "150000 100000\n" }, 1.5],
  ["two-unlimited", { "cpu.max": "max 100000\n" }, Infinity],
  ["one", { "cpu/cpu.cfs_quota_us": "400000\n", "cpu/cpu.cfs_period_us": "100000\n" }, 4],
  [
    "one-unlimited",
    { "cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n" },
    Infinity,
  ],
  ["none", {}, Infinity],
])("the quota of the control group %s", (name, files, cores) => {
  for (const [file, content] of Object.entries(files)) write(`${name}/${file}`, content);
  expect(cpuQuota(path(name))).toBe(cores);
});

test("threads stay within a quota, and within a process's share of the machine", () => {
  expect([usableCores(1, 1.5), usableCores(1, 0.2), usableCores(10_000)]).toEqual([1, 1, 1]);
});

test.each([
  [
    { OMPI_COMM_WORLD_RANK: "0", OMPI_COMM_WORLD_SIZE: "4", OMPI_COMM_WORLD_LOCAL_SIZE: "2" },
    [0, 4, 2],
  ],
  [{ PMIX_RANK: "3", SLURM_STEP_NUM_TASKS: "4" }, [3, 4, 1]],
  [{ SLURM_PROCID: "0", SLURM_NTASKS: "4" }, [0, 1, 1]],
])("a launcher's variables give the rank, the size and the local size: %j", (env, expected) => {
  expect(Object.values(launchedRank(env)).slice(0, 3)).toEqual(expected);
});
