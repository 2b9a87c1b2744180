import { dequantise, type Weights } from "../../backend/weights.js";

const [GAIN, TABLE] = ["decoder.final_layer_norm.weight", "lm_head.weight"];

/**
 * Flan's final norm scales a few channels 100 times more than the rest, and its output table
 * compensates. In int8 those outliers leave the other channels no precision. As in SmoothQuant
 * (Xiao et al., 2023), this equalises each gain and its table column. Logits are unchanged.
 */
export function withBalancedOutput(weights: Weights): Weights {
  const [gain, table] = [GAIN, TABLE]
    .map((name) => weights.get(name))
    .map((weight) => weight && dequantise(weight));
  if (!gain || !table) return weights;
  const [rows, width] = table.shape;
  const squares = new Float64Array(width);
  for (let at = 0; at < rows * width; at++) squares[at % width] += table.data[at] ** 2;
  const factors = squares.map((sum, channel) =>
    Math.sqrt(Math.abs(gain.data[channel]) / Math.sqrt(sum / rows)),
  );
  const factorAt = (at: number): number =>
    (Number.isFinite(factors[at % width]) && factors[at % width]) || 1;
  return new Map(weights)
    .set(GAIN, { ...gain, data: gain.data.map((value, at) => value / factorAt(at)) })
    .set(TABLE, { ...table, data: table.data.map((value, at) => value * factorAt(at)) });
}
