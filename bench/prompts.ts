// Rewords the blind set `prompts`, whose rows may span lines, and names each payload that changed.
import { Paraphraser } from "../src/index.js";
import { jsonLines } from "../src/io/files.js";
import { pathOf } from "./blind/sets.js";
import { requireArguments, rowsIn } from "./measure.js";

const [model] = requireArguments("MODEL");
const paraphraser = await Paraphraser.load(model);
let changed = 0;
for (const { source, payload } of await rowsIn<{ source: string; payload: string[] }>(
  pathOf("prompts"),
)) {
  const result = await paraphraser.paraphrase(source);
  process.stdout.write(jsonLines([result]));
  for (const { text } of result.paraphrases) {
    if (payload.every((part) => text.includes(part))) continue;
    changed++;
    console.error(`A payload changed: ${JSON.stringify(text)}`);
  }
}
console.error(`${changed} results changed a payload.`);
await paraphraser.dispose();
