// Runs `otherwords evaluate` and keeps the result with its provenance:
//   tsx scripts/record.ts results/quora/tcvae.json [--trained-by "otherwords train …"] -- FILE --model DIR …
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { readModel } from "../src/store/folder.js";
import { writeSafely } from "../src/system/files.js";
import { packagePath } from "../src/system/paths.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { "trained-by": { type: "string" } } });
const [out, ...flags] = positionals;
const call = ["evaluate", ...flags, "--json"];
const printed = execFileSync(process.execPath, [packagePath("dist/cli/main.js"), ...call], {
  stdio: ["ignore", "pipe", "inherit"],
});
const report = JSON.parse(String(printed));

const folder = flags.includes("--model") ? flags[flags.indexOf("--model") + 1] : undefined;
const training = folder ? (await readModel(folder)).manifest.training : undefined;
const record = {
  ...report,
  recipe: training?.recipe ?? null,
  seed: training?.seed ?? null,
  epochs: training?.epochs ?? null,
  minutes: training?.minutes ?? null,
  hardware: training?.hardware ?? null,
  command: [values["trained-by"], `otherwords ${call.join(" ")}`].filter(Boolean).join(" && "),
};
await writeSafely(out, `${JSON.stringify(record, null, 2)}\n`);
console.log(out, JSON.stringify(report.scores));
