// The logits of three pretrained T5 models, here and in the transformers library, both in float32.
import { TorchEngine } from "../src/engines/torch/engine.js";
import { TorchRunner } from "../src/engines/torch/runner.js";
import { keep, python } from "./measure.js";
import { largestLogitGap, type Reference } from "./t5-gap.js";

const engine = await TorchEngine.open();
const largestGap: Record<string, string> = {};
for (const name of ["google-t5/t5-small", "google/flan-t5-small", "google/flan-t5-base"]) {
  const reference = python<Reference>("scripts/reference-t5.py", name);
  largestGap[name] = (
    await largestLogitGap(name, reference, (weights) => new TorchRunner(engine, weights))
  ).toExponential(1);
}
await keep("bench/t5", { largestGap });
