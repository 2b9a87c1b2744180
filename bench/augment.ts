// The time and memory of `augment` on some rows of a file of intents, and on ten times as many.
import { stringify } from "csv-stringify/sync";
import { Random } from "../src/backend/random.js";
import { writeSafely } from "../src/io/write.js";
import { keep, otherwords, requireArguments, rowsIn, scratch } from "./measure.js";

const FEWER_ROWS = 100;

const [file] = requireArguments("INTENTS_FILE");
const all = new Random("augment").shuffled(await rowsIn<{ text: string; label: string }>(file));
const runs = [];
for (const rows of [FEWER_ROWS, 10 * FEWER_ROWS]) {
  const input = scratch("intents.csv");
  await writeSafely(input, stringify(all.slice(0, rows), { header: true }));
  const { stdout, ...cost } = otherwords([
    "augment",
    input,
    "--out",
    scratch("more.csv"),
    "--json",
  ]);
  runs.push({ ...JSON.parse(stdout), ...cost });
}
await keep("bench/augment", { runs, timeRatio: runs[1].seconds / runs[0].seconds });
