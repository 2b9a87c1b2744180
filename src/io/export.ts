import { join } from "node:path";
import { InputError, type Notify } from "../errors.js";
import { CROSS_ENCODER } from "../models/architectures.js";
import { folderNamed, MODEL_FILES, readManifest, readModel, writeModel } from "./folder.js";
import { int8Model } from "./int8.js";
import { onnxRunner } from "./open.js";
import { loadRuntime } from "./runtime.js";
import { baseOf, generatorOf, judgeOf, type StoredModel } from "./stored-model.js";
import { wholeModelFolder } from "./whole-model.js";
import { withOutputs, writeSafely } from "./write.js";

export interface ExportOptions {
  /** Stores matrices as integers, at a quarter of the size. */
  int8?: boolean;
  /** Also writes each graph as a self-contained int8 ONNX file. */
  onnx?: boolean;
  /** Of an adapter, writes the whole model in int8, which needs no base. */
  merge?: boolean;
  overwrite?: boolean;
  /** Receives notices, a line each. */
  notify?: Notify;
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
  const named = folderNamed(folder);
  const isAdapter = baseOf((await readManifest(named)).settings) !== undefined;
  if (isAdapter && options.onnx && !options.merge)
    throw new InputError("An adapter has no graphs of its own. Use --merge with --onnx.");
  let stored = await readModel(
    options.merge ? await wholeModelFolder(folder, options.notify) : named,
  );
  if (options.int8) stored = int8Model(stored);
  const graphs = isAdapter && !options.merge ? [] : await recordGraphs(stored);
  const onnx = options.onnx
    ? [...graphs].map(([name, bytes]) => ({ path: join(out, `${name}.onnx`), bytes }))
    : [];
  const filesIn = (place: string): string[] => MODEL_FILES.map((file) => join(place, file));
  const outputs = [...filesIn(out), ...onnx.map(({ path }) => path)];
  await withOutputs({ inputs: filesIn(named), outputs, overwrite: options.overwrite }, async () => {
    for (const { path, bytes } of onnx) await writeSafely(path, bytes);
    await writeModel(out, stored);
  });
}
