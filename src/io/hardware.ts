import { availableParallelism, cpus } from "node:os";

/** Such as "2 cores of AMD EPYC". */
export function processors(): string {
  const cores = availableParallelism();
  return `${cores} ${cores === 1 ? "core" : "cores"} of ${cpus()[0]?.model ?? "an unknown CPU"}`;
}
