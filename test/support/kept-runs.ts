import { openFolder, openJudgeFolder } from "../../src/io/open-folder.js";
import { PAIRS } from "./models.js";

const isJudge = (folder) => folder.includes("cross-encoder");

/** The file that a kept run trains on, in the folder of its format. */
export const dataFor = (folder) => (isJudge(folder) ? "labelled.jsonl" : "pairs.jsonl");

/** What a kept run's model makes of one sentence. A generator's `fluency` is its mean log-probability. */
export async function outputOf(folder) {
  const [{ source, target }] = PAIRS;
  if (isJudge(folder)) {
    const { judge, dispose } = await openJudgeFolder(folder, { engine: "torch" });
    const [{ fluency }] = await judge.score([[source, target]]).finally(dispose);
    return { source, text: target, fluency };
  }
  const { generator, dispose } = await openFolder(folder, { engine: "torch" });
  const greedy = { seed: 0, decoder: "greedy", beam: 1 };
  const [[[{ text, logProb }]]] = await generator.draw([source], 1, greedy).finally(dispose);
  return { source, text, fluency: logProb };
}
