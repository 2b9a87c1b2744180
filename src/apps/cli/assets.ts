import { Command } from "commander";
import { THIS_PLATFORM, writeAssets } from "../../io/assets.js";
import { notify } from "./terminal.js";

export function assetsCommand(): Command {
  return new Command("assets")
    .description("copy the models and the engine next to a bundle, as for a serverless function")
    .requiredOption("--out <dir>", "the bundle's folder")
    .option("--platform <name>", "where it will run, such as linux-arm64", THIS_PLATFORM)
    .option("--overwrite", "replace the assets in --out")
    .action(async (options: Parameters<typeof writeAssets>[0]) => {
      await writeAssets(options);
      notify(`Wrote the assets into ${options.out}.`);
    });
}
