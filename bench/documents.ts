// The time and memory of all that `augment` does to a document but generating: reading it twice,
// finding its sentences and spans, and writing it. Each input runs in a fresh process.
import { readFileSync } from "node:fs";
import { augment } from "../src/augment/augment.js";
import { messageOf } from "../src/errors.js";
import { packagePath } from "../src/io/paths.js";
import { writeSafely } from "../src/io/write.js";
import { decodingSettings, type Manifest, rankingSettings } from "../src/models/manifest.js";
import { localBackend } from "../src/paraphrase/backend.js";
import { paraphraseSettings } from "../src/paraphrase/options.js";
import { keep, peakMegabytesIn, scratch, typescript, workplaceSentences } from "./measure.js";

async function measure(file: string): Promise<object> {
  const settings = { decoding: decodingSettings.parse({}), ranking: rankingSettings.parse({}) };
  const manifest = { language: "en", ...settings } as Manifest;
  const proposer = {
    fits: () => true,
    unknownSymbols: () => [],
    propose: async (requests: unknown[]) => requests.map(() => []),
  };
  const start = performance.now();
  const refusal = await augment(file, {
    out: `${file}.out`,
    settings: paraphraseSettings.parse({}),
    openBackend: async () => localBackend({ manifest, proposer, judge: undefined }, async () => {}),
  }).then(
    () => undefined,
    (error) => messageOf(error).replace(/^.*?, line/, "line"),
  );
  const peakMegabytes = peakMegabytesIn(readFileSync("/proc/self/status", "utf8"));
  return { seconds: (performance.now() - start) / 1000, peakMegabytes, refusal };
}

const filled = (unit: string, bytes: number): string => unit.repeat(Math.ceil(bytes / unit.length));
const own = (file: string): string => readFileSync(packagePath(file), "utf8");

async function inputs(): Promise<[name: string, content: string][]> {
  const page = `${own("docs/paraphrasing.md")}\n`;
  const sentences = `${(await workplaceSentences()).join("\n")}\n`;
  const sizes = [1, 10].flatMap((megabytes): [string, string][] => [
    [`${megabytes}MB.md`, filled(page, megabytes * 1e6)],
    [`${megabytes}MB.txt`, filled(sentences, megabytes * 1e6)],
  ]);
  // Each run is just under its format's limit for a paragraph, and the file has 0.2 MB of them.
  const runs = { spaces: " ", brackets: "[", braces: "{a", quotes: '"a ', stops: "A. " };
  const hostile = Object.entries(runs).flatMap(([name, unit]) =>
    Object.entries({ md: 9900, txt: 99_000 }).map(([ending, length]): [string, string] => [
      `${name}.${ending}`,
      filled(`Go ${filled(unit, length)} on.\n\n`, 190_000),
    ]),
  );
  return [...sizes, ...hostile, ["nested.md", filled("> ", 900_000).concat("Deep.\n")]];
}

const [file] = process.argv.slice(2);
if (file) console.log(JSON.stringify(await measure(file)));
else {
  const figures: Record<string, object> = {};
  for (const [name, content] of await inputs()) {
    const path = scratch(name);
    await writeSafely(path, content);
    figures[name] = typescript("bench/documents.ts", path);
  }
  await keep("bench/documents", figures);
}
