import { InputError } from "../errors.js";
import type { Architecture } from "./model.js";
import { scsved } from "./scsved/index.js";
import { scsvedT5 } from "./t5/index.js";
import { tcvae } from "./tcvae/index.js";

export const ARCHITECTURES: ReadonlyMap<string, Architecture> = new Map<string, Architecture>([
  ["scsved", scsved],
  ["scsved-t5", scsvedT5],
  ["tcvae", tcvae],
]);

export function architectureNamed(name: string): Architecture {
  const architecture = ARCHITECTURES.get(name);
  if (architecture) return architecture;
  throw new InputError(`Unknown architecture "${name}". This version has: ${[...ARCHITECTURES.keys()].join(", ")}.`);
}
