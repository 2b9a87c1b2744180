import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadRuntime } from "../backend/onnx/node-runtime.js";
import { mapWeights, quantise } from "../backend/weights.js";
import { InputError } from "../errors.js";
import { CROSS_ENCODER } from "../models/architectures.js";
import { writeSafely } from "./files.js";
import { readModel, writeModel } from "./folder.js";
import { onnxRunner } from "./open.js";
import { generatorOf, judgeOf, MANIFEST_FILE, type StoredModel } from "./stored-model.js";

export interface ExportOptions {
  /** Stores matrices as integers, at a quarter of the size. */
  int8?: boolean;
  /** Also writes each graph as a self-contained int8 ONNX file. */
  onnx?: boolean;
  overwrite?: boolean;
}

/** Calls each graph once, since the first call records it. This also checks that it runs. */
async function recordGraphs(stored: StoredModel): Promise<Map<string, Uint8Array>> {
  const graphs = new Map<string, Uint8Array>();
  const runner = onnxRunner(stored, await loadRuntime(), (name, file) => graphs.set(name, file));
  try {
    if (stored.manifest.architecture === CROSS_ENCODER) {
      await judgeOf(stored, runner).score([["a", "a"]]);
      return graphs;
    }
    const generator = generatorOf(stored, runner);
    await generator.draw(["a"], 1, { seed: 0, decoder: "greedy", beam: 1 });
    if (generator.network.judges) await generator.judge([["a", "a"]]);
    return graphs;
  } finally {
    await runner.dispose();
  }
}

/** Copies the model of a folder, without the checkpoint and log of its run. */
export async function exportModel(
  folder: string,
  out: string,
  options: ExportOptions = {},
): Promise<void> {
  let stored = await readModel(folder);
  if (existsSync(join(out, MANIFEST_FILE)) && !options.overwrite) {
    throw new InputError(
      `${out} already holds a model. Use --overwrite to replace it, or another --out.`,
    );
  }
  if (options.int8) {
    const manifest = { ...stored.manifest, quantisation: "int8-rows-7bit" } as const;
    stored = { ...stored, manifest, weights: mapWeights(stored.weights, quantise) };
  }
  const graphs = await recordGraphs(stored);
  if (options.onnx)
    for (const [name, file] of graphs) await writeSafely(join(out, `${name}.onnx`), file);
  await writeModel(out, stored);
}
