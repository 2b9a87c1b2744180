import { InputError } from "../errors.js";
import { betaVae } from "./baselines/beta-vae.js";
import { dssVae } from "./baselines/dss-vae.js";
import { gap } from "./baselines/gap/index.js";
import { lbow } from "./baselines/lbow.js";
import { vaeSvg } from "./baselines/vae-svg.js";
import { crossEncoder } from "./judge/cross-encoder.js";
import type { Architecture } from "./model.js";
import { pointer } from "./pointer.js";
import { scsved } from "./scsved/index.js";
import { controlledT5 } from "./t5/controlled.js";
import { scsvedT5 } from "./t5/index.js";
import { tcvae } from "./tcvae/index.js";
import { tcvaeVarAttention } from "./tcvae/var-attention.js";

/** The architecture of a Judge. All the others generate. */
export const CROSS_ENCODER = "cross-encoder";

export const ARCHITECTURES: ReadonlyMap<string, Architecture> = new Map<string, Architecture>([
  ["beta-vae", betaVae],
  [CROSS_ENCODER, crossEncoder],
  ["dss-vae", dssVae],
  ["gap", gap],
  ["lbow", lbow],
  ["pointer", pointer],
  ["scsved", scsved],
  ["scsved-t5", scsvedT5],
  ["t5", controlledT5],
  ["tcvae", tcvae],
  ["tcvae-var-attention", tcvaeVarAttention],
  ["vae-svg", vaeSvg],
]);

export function architectureNamed(name: string): Architecture {
  const architecture = ARCHITECTURES.get(name);
  if (architecture) return architecture;
  throw new InputError(
    `Unknown architecture "${name}". This version has: ${[...ARCHITECTURES.keys()].join(", ")}.`,
  );
}
