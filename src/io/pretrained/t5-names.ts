import type { ScsvedT5Settings } from "../../models/t5/model.js";
import { isAdapterParameter } from "../../nn/adapter.js";

export type T5Layout = Pick<ScsvedT5Settings, "t5" | "frozenLayers">;

const PROJECTIONS: Record<string, string> = {
  query: "q",
  key: "k",
  value: "v",
  output: "o",
  gate: "wi_0",
  contract: "wo",
};
const MODULES: Record<string, string> = {
  self: "SelfAttention",
  cross: "EncDecAttention",
  feedForward: "DenseReluDense",
};

/**
 * The Hugging Face name of the parameter that initialises ours, if any. A decoder with fewer
 * layers than `available` takes them evenly spaced. The judge's layers follow the frozen ones.
 */
export function pretrainedName(
  name: string,
  { t5, frozenLayers }: T5Layout,
  available: number,
): string | undefined {
  if (name === "t5.words.table") return "shared.weight";
  if (name === "t5.output.weight") return "lm_head.weight";
  const [, owner, first, part, role] =
    /^(t5\.encoder|t5\.decoder|judge)\.(\w+)\.(\w+)(?:\.(\w+))?/.exec(name) ?? [];
  if (!owner || isAdapterParameter(name)) return undefined;
  const stack = owner === "t5.decoder" ? "decoder" : "encoder";
  if (first === "norm") return owner === "judge" ? undefined : `${stack}.final_layer_norm.weight`;
  if (first === "bias")
    return `${stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`;
  if (!(part in MODULES)) return undefined;

  const spacing = stack === "decoder" ? (available - 1) / Math.max(1, t5.decoderLayers - 1) : 1;
  const block = Math.round(Number(first) * spacing) + (owner === "judge" ? frozenLayers : 0);
  const layer = part === "self" ? 0 : part === "feedForward" && stack === "decoder" ? 2 : 1;
  const projection = role === "expand" ? (t5.gated ? "wi_1" : "wi") : PROJECTIONS[role];
  const module = role === "norm" ? "layer_norm" : `${MODULES[part]}.${projection}`;
  return `${stack}.block.${block}.layer.${layer}.${module}.weight`;
}
