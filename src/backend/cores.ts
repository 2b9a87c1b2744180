import { readFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";

function numbersIn(path: string): number[] {
  try {
    return readFileSync(path, "utf8").trim().split(" ").map(Number);
  } catch {
    return [];
  }
}

/** A container's share of CPU time in cores, by version 2 or 1 of Linux's control groups. */
export function cpuQuota(root: string = "/sys/fs/cgroup"): number {
  const files = ["cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"];
  const [quota, period] = files.flatMap((file) => numbersIn(join(root, file)));
  return quota > 0 && period > 0 ? quota / period : Infinity;
}

/** The threads that this process should run, where `processes` like it share the machine. */
export function usableCores(processes: number = 1, quota: number = cpuQuota()): number {
  const machine = Math.min(cpus().length || Infinity, quota);
  return Math.max(1, Math.min(availableParallelism(), Math.floor(machine / processes)));
}

/** The threads that an engine may run: those of OMP_NUM_THREADS, or else the usable cores. */
export function threadsAllowed(): number {
  const asked = Number.parseInt(process.env.OMP_NUM_THREADS ?? "", 10);
  return asked > 0 ? asked : usableCores();
}
