import type { Tensor } from "../tensor/ops.js";
import { END, PADDING } from "../text/tokens.js";

/** 1 at a token and 0 at padding. */
export function presence(tokens: Tensor): Tensor {
  return tokens.greaterThan(PADDING);
}

/** 1 at an end marker, and else 0. */
export function isEnd(tokens: Tensor): Tensor {
  return tokens.greaterThan(END - 1).sub(tokens.greaterThan(END));
}

/** Swaps the ones and zeros of a mask. */
export function complement(mask: Tensor): Tensor {
  return mask.mul(-1).add(1);
}

/** 1 where two tensors of ids agree, and else 0. */
export function equal(first: Tensor, second: Tensor): Tensor {
  return complement(first.sub(second).abs().greaterThan(0));
}

/** What to add to attention scores so that the places where `hidden` is 1 get no weight at all. */
export function hiding(hidden: Tensor): Tensor {
  return hidden.mul(-1e9);
}
