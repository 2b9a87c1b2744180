import { cpus } from "node:os";
import { usableCores } from "../backend/cores.js";

/** Such as "2 cores of AMD EPYC". */
export function processors(): string {
  const cores = usableCores();
  return `${cores} ${cores === 1 ? "core" : "cores"} of ${cpus()[0]?.model ?? "an unknown CPU"}`;
}
