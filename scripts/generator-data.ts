// Makes the pairs on which the generators are trained: npx tsx scripts/generator-data.ts DATA OUT
import { join } from "node:path";
import { requireArguments } from "../bench/measure.js";
import { Random } from "../src/backend/random.js";
import { jsonLines } from "../src/io/files.js";
import { writeSafely } from "../src/io/write.js";
import { wordingOf } from "../src/text/words.js";
import { type LabelledCandidates, ownRows, splitOf, type WrittenGroup } from "./own-data.js";

const [data, out] = requireArguments("DATA", "OUT");
const distilled = (await ownRows<LabelledCandidates>(data, "labelled"))
  .filter(({ file }) => file.startsWith("large"))
  .map(({ source, good }) => ({
    source,
    paraphrases: good.map((text) => ({ text, style: "neutral" })),
  }));
const groups = new Random("order").shuffled([
  ...(await ownRows<WrittenGroup>(data, "written")),
  ...distilled,
]);

for (const split of ["train", "valid"]) {
  const pairs = groups
    .filter(({ source }) => splitOf(source) === split)
    .flatMap(({ source, paraphrases }) =>
      paraphrases
        .filter(({ text }) => wordingOf(text) !== wordingOf(source))
        .map(({ text, style }) => ({
          source,
          target: text,
          ...(style !== "neutral" && { style }),
        })),
    );
  await writeSafely(join(out, `${split}.jsonl`), jsonLines(pairs));
  console.log(`${split}: ${pairs.length} pairs`);
}
