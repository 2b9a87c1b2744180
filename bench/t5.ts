// The logits of three pretrained T5 models, here and in the transformers library, both in float32.

import { TorchRunner } from "../src/backend/torch/runner.js";
import { openTorch } from "../src/io/libtorch/setup.js";
import { keep, python } from "./measure.js";
import { largestLogitGap, type Reference } from "./t5-gap.js";

const engine = await openTorch();
const largestGap: Record<string, string> = {};
for (const name of ["google-t5/t5-small", "google/flan-t5-small", "google/flan-t5-base"]) {
  const reference = python<Reference>("scripts/reference-t5.py", name);
  largestGap[name] = (
    await largestLogitGap(name, reference, (weights) => new TorchRunner(engine, weights))
  ).toExponential(1);
}
await keep("bench/t5", { largestGap });
