import { InputError } from "../errors.js";
import { betaVae } from "./beta-vae.js";
import { dssVae } from "./dss-vae.js";
import { gap } from "./gap/index.js";
import { lbow } from "./lbow.js";
import type { Architecture } from "./model.js";
import { pointer } from "./pointer.js";
import { scsved } from "./scsved/index.js";
import { scsvedT5 } from "./t5/index.js";
import { tcvae } from "./tcvae/index.js";
import { tcvaeVarAttention } from "./tcvae/var-attention.js";
import { vaeSvg } from "./vae-svg.js";

export const ARCHITECTURES: ReadonlyMap<string, Architecture> = new Map<string, Architecture>([
  ["beta-vae", betaVae],
  ["dss-vae", dssVae],
  ["gap", gap],
  ["lbow", lbow],
  ["pointer", pointer],
  ["scsved", scsved],
  ["scsved-t5", scsvedT5],
  ["tcvae", tcvae],
  ["tcvae-var-attention", tcvaeVarAttention],
  ["vae-svg", vaeSvg],
]);

export function architectureNamed(name: string): Architecture {
  const architecture = ARCHITECTURES.get(name);
  if (architecture) return architecture;
  throw new InputError(`Unknown architecture "${name}". This version has: ${[...ARCHITECTURES.keys()].join(", ")}.`);
}
