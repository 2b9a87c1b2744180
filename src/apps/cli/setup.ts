import { Command } from "commander";
import type { SetupOptions } from "../../io/libtorch/setup.js";
import { deviceOption, notify } from "./terminal.js";

export function setupCommand(): Command {
  return new Command("setup")
    .description("get what training and scoring need; they do so themselves on first use")
    .option("--libtorch <dir>", "a libtorch of your own, remembered for later runs")
    .option("--mpi", "build for training under mpirun")
    .addOption(deviceOption())
    .action(async (options: SetupOptions) => {
      const { openTorch } = await import("../../io/libtorch/setup.js");
      (await import("../../io/extras.js")).extras(notify);
      const engine = await openTorch({ ...options, notify });
      notify(`Ready to train in ${engine.fastestPrecision} on ${engine.device}.`);
    });
}
