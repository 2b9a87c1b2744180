import { Command } from "commander";
import { InputError } from "../../errors.js";
import { launchedRank } from "../../train/distributed/launcher.js";
import type { ValidationEntry } from "../../train/log.js";
import { ProgressBar } from "./progress.js";
import { deviceOption, notify, print } from "./terminal.js";

interface Flags {
  train: string[];
  valid: string;
  out: string;
  set?: string[];
  from?: string;
  resume?: boolean;
  overwrite?: boolean;
  device: "cpu" | "cuda";
}

function describe({ epoch, terms, scores }: ValidationEntry): string {
  const figures = Object.entries({ loss: terms.loss, ...scores }).map(
    ([name, value]) => `${name} ${value.toFixed(2)}`,
  );
  return `epoch ${epoch}: ${figures.join(", ")}`;
}

async function run(recipe: string, flags: Flags): Promise<void> {
  const { train } = await import("../../train/train.js");
  const { parseYaml } = await import("../../train/recipe.js");
  const changes = (flags.set ?? []).map((change) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(change) ?? [];
    if (!key)
      throw new InputError(`--set takes key=value, such as training.epochs=3, not "${change}".`);
    return [key, parseYaml(value, `The value of ${key}`)];
  });
  const bar = new ProgressBar();
  const stop = new AbortController();
  // Under npm, Ctrl-C arrives twice (terminal and npm), so a repeat must not kill the save.
  const onSignal = (): void => {
    if (!stop.signal.aborted) bar.say("Stopping: saving a checkpoint after this step.");
    stop.abort();
  };
  // Under mpirun only rank 0 prints.
  const isMain = launchedRank().rank === 0;
  let listening = false;
  try {
    const { finished, steps, best } = await train({
      ...flags,
      recipe,
      set: Object.fromEntries(changes),
      signal: stop.signal,
      notify: isMain ? notify : undefined,
      onProgress: ({ step, totalSteps, epoch, terms }) => {
        // Before the first step there is nothing to save, and Ctrl-C may end the process at once.
        if (!listening) for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, onSignal);
        listening = true;
        if (isMain)
          bar.update(step, totalSteps, `epoch ${epoch.toFixed(1)} | loss ${terms.loss.toFixed(2)}`);
      },
      onValidation: (entry) =>
        isMain && bar.say(`Validation at ${describe(entry)}${entry.best ? " (kept)" : ""}`),
    });
    bar.stop();
    if (!isMain) return;
    if (finished && best) return print(`${flags.out} holds the best model, from ${describe(best)}`);
    notify(`Saved at step ${steps}. Add --resume to the same command to go on.`);
    process.exitCode = 130;
  } finally {
    bar.stop();
  }
}

export function trainCommand(): Command {
  return new Command("train")
    .description("train a model, and keep the best one")
    .argument("<recipe>", "a built-in name, such as tcvae or scsved, or a YAML file")
    .requiredOption("--train <file...>", "pairs or groups to learn from")
    .requiredOption("--valid <file>", "pairs or groups by which the best model is chosen")
    .requiredOption("--out <dir>", "the folder for the model, its checkpoint, log and report")
    .option("--set <key=value...>", "change a setting of the recipe, such as training.epochs=3")
    .option("--from <dir>", 'fine-tune this model folder, "bundled" or "bundled-judge"')
    .option("--resume", "go on from the checkpoint in --out")
    .option("--overwrite", "replace the model in --out")
    .addOption(deviceOption())
    .action(run);
}
