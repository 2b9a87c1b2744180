import { Command } from "commander";
import { type ExportOptions, exportModel } from "../../io/export.js";
import { BUNDLED_MODEL, readModel } from "../../io/folder.js";
import { onnxRunner } from "../../io/open.js";
import { cachePath } from "../../io/paths.js";
import { loadRuntime } from "../../io/runtime.js";
import { buildModel } from "../../io/stored-model.js";
import { wholeModelFolder } from "../../io/whole-model.js";
import { columns, notify, print } from "./terminal.js";

async function info({
  model = BUNDLED_MODEL,
  json,
}: {
  model?: string;
  json?: boolean;
}): Promise<void> {
  const stored = await readModel(await wholeModelFolder(model, notify));
  const runtime = await loadRuntime(notify);
  // Building it shows that the weights fit the settings.
  buildModel(stored, onnxRunner(stored, runtime).tree);
  const { manifest } = stored;
  const parameters = [...stored.weights.values()].reduce(
    (count, { data }) => count + data.length,
    0,
  );
  if (json)
    return print(
      JSON.stringify({ model, manifest, parameters, cache: cachePath(), engine: runtime.kind }),
    );
  const { recipe, steps, data } = manifest.training;
  await print(
    columns([
      ["model", model],
      [
        "architecture",
        `${manifest.architecture}, ${(parameters / 1e6).toFixed(1)} million parameters`,
      ],
      ["format", `${manifest.format}, quantisation ${manifest.quantisation}`],
      ["language", manifest.language],
      ["longest input", `${manifest.longestInput} tokens`],
      ["recipe", `${recipe}, ${steps} steps`],
      ["data", data.map(({ name, licence }) => `${name} (${licence})`).join("; ")],
      ["cache", cachePath()],
      ["engine", runtime.kind],
    ]),
  );
}

export function infoCommand(): Command {
  return new Command("info")
    .description("describe a model, the cache and the engine")
    .option("--model <dir>", "a model folder, or large (default: the bundled model)")
    .option("--json", "the whole manifest, as JSON")
    .action(info);
}

export function exportCommand(): Command {
  return new Command("export")
    .description("copy a model out of its run, ready to ship")
    .argument("<dir>", "a model folder, or large")
    .requiredOption("--out <dir>", "the new folder")
    .option("--int8", "store matrices as integers, at a quarter of the size")
    .option("--merge", "add an adapter into its base, for a whole model in int8")
    .option("--onnx", "also write each graph as an ONNX file")
    .option("--overwrite", "replace a model in --out")
    .action(async (folder: string, { out, ...options }: ExportOptions & { out: string }) => {
      await exportModel(folder, out, { ...options, notify });
      notify(`Wrote ${out}.`);
    });
}
