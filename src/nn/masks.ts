import type { Tensor } from "../backend/ops.js";
import { PADDING } from "../tokenizer/tokens.js";

/** 1 at a token and 0 at padding. */
export function paddingMask(tokens: Tensor): Tensor {
  return tokens.greaterThan(PADDING);
}

/** Swaps the ones and zeros of a mask. */
export function complement(mask: Tensor): Tensor {
  return mask.neg().add(1);
}

/** What to add to attention scores so that the keys where `hidden` is 1 get no weight. */
export function attentionBias(hidden: Tensor): Tensor {
  return hidden.mul(-1e9);
}

/** [rows, 1, keys]: the bias that hides the padding of a mask [rows, keys]. */
export function paddingBias(mask: Tensor): Tensor {
  return attentionBias(complement(mask)).unsqueeze(1);
}

/** [rows, 1, 1, keys]: the same for every head, given tokens [rows, keys]. */
export function keyPaddingBias(tokens: Tensor): Tensor {
  return paddingBias(paddingMask(tokens)).unsqueeze(1);
}
