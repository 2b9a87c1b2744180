// A process of the pool. It opens each model at its first task.
import { constants, getPriority, setPriority } from "node:os";
import type { Draw, GenerateOptions, Generation } from "../generation/text-generator.js";
import type { TextPair, Verdict } from "../scoring/judge.js";
import type { OpenModel } from "./open.js";
import { openFolder, openJudgeFolder } from "./open-folder.js";
import type { ModelPlace } from "./pool.js";

// Bulk work gives way to a short request in the parent.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
// The parent decides whether Ctrl-C ends the work.
process.on("SIGINT", () => {});
process.on("disconnect", () => process.exit());

function once<Opened extends Pick<OpenModel, "manifest">>(
  open: (folder: string, options: object) => Promise<Opened>,
): (place: ModelPlace) => Promise<Opened> {
  let opened: Opened | undefined;
  return async ({ folder, manifest }) => {
    opened ??= await open(folder, {});
    if (JSON.stringify(opened.manifest) !== JSON.stringify(manifest))
      throw new Error(`The model in ${folder} has changed since it was opened. Open it again.`);
    return opened;
  };
}

const [modelAt, judgeAt] = [once(openFolder), once(openJudgeFolder)];

export async function generate(
  task: ModelPlace & { items: Draw[]; search: GenerateOptions },
): Promise<Generation[][]> {
  return (await modelAt(task)).generator.generate(task.items, task.search);
}

export async function score(task: ModelPlace & { items: TextPair[] }): Promise<Verdict[]> {
  return (await judgeAt(task)).judge.score(task.items);
}
