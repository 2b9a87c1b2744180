import { spawnSync } from "node:child_process";
import { InputError } from "../../errors.js";

/** Ampere is the first generation with bfloat16 in hardware. */
const LEAST_BFLOAT16_CAPABILITY = 8;

export interface Gpu {
  /** Its value for CUDA_VISIBLE_DEVICES. */
  id: string;
  bfloat16: boolean;
}

/**
 * The GPU of one of a machine's processes, which take the visible ones in turn. `listing` has a
 * line of "UUID, compute capability" for each.
 */
export function gpuFor(localRank: number, listing: string, visible: string | undefined): Gpu {
  const gpus = listing.match(/^\S+, [\d.]+/gm)?.map((line) => line.split(", ")) ?? [];
  const ids =
    visible
      ?.split(",")
      .map((id) => id.trim())
      .filter(Boolean) ?? gpus.map(([id]) => id);
  if (ids.length === 0) throw new InputError("--device cuda: no GPU is visible.");
  // CUDA may number them in another order than nvidia-smi, so every one must have it.
  const bfloat16 =
    gpus.length > 0 &&
    gpus.every(([, capability]) => Number(capability) >= LEAST_BFLOAT16_CAPABILITY);
  return { id: ids[localRank % ids.length], bfloat16 };
}

/** Leaves a process of several only its own GPU to see. It must come before CUDA starts. */
export function claimGpu(localRank: number | undefined): Gpu {
  const query = ["--query-gpu=uuid,compute_cap", "--format=csv,noheader"];
  const { stdout } = spawnSync("nvidia-smi", query, { encoding: "utf8" });
  const gpu = gpuFor(localRank ?? 0, stdout ?? "", process.env.CUDA_VISIBLE_DEVICES);
  if (localRank !== undefined) process.env.CUDA_VISIBLE_DEVICES = gpu.id;
  return gpu;
}
