// Whether a blind reader finds the style that was asked for. docs/large-model.md has the steps.
import { Command } from "commander";
import { Random } from "../src/backend/random.js";
import { Paraphraser } from "../src/index.js";
import { jsonLines, linesOf, readText } from "../src/io/files.js";
import { writeSafely } from "../src/io/write.js";
import { mean } from "../src/numbers.js";
import { STYLES } from "../src/paraphrase/options.js";
import { keep, rowsIn } from "./measure.js";

type Pair = { style: (typeof STYLES)[number]; source: string; result?: string };

/** The pairs for a reader, shuffled, each with the letter under which its result is shown. */
function shown(pairs: Pair[]): (Pair & { letter: "A" | "B" })[] {
  const random = new Random("styles");
  return random
    .shuffled(pairs.filter(({ style, result }) => result && style !== "short"))
    .map((pair) => ({ ...pair, letter: random.below(2) === 0 ? "A" : "B" }));
}

async function sheet(model: string, sources: string, out: string): Promise<void> {
  const [paraphraser, texts] = [await Paraphraser.load(model), linesOf(await readText(sources))];
  const pairs: Pair[] = [];
  for (const style of STYLES)
    for await (const { source, paraphrases } of paraphraser.paraphraseAll(texts, {
      style,
      count: 1,
    }))
      pairs.push({ style, source, result: paraphrases[0]?.text });
  await paraphraser.dispose();
  await writeSafely(out, jsonLines(pairs));
  for (const [index, { style, source, result, letter }] of shown(pairs).entries()) {
    const [first, second] = letter === "A" ? [result, source] : [source, result];
    console.log(`${index + 1} Which is more ${style}?\n  A: ${first}\n  B: ${second}`);
  }
}

async function report(file: string, answers: string, name: string): Promise<void> {
  const pairs = await rowsIn<Pair>(file);
  const given = new Map(
    linesOf(await readText(answers)).map((line) => line.trim().split(/\s+/) as [string, string]),
  );
  const read = shown(pairs).map(({ style, letter }, index) => {
    const answer = given.get(String(index + 1));
    if (!answer) throw new Error(`${answers}: pair ${index + 1} needs A, B or same.`);
    return { style, found: answer === letter };
  });
  const figures = STYLES.map((style) => {
    const own = pairs.filter((pair) => pair.style === style);
    const found =
      style === "short"
        ? own.flatMap(({ source, result }) => (result ? result.length < source.length : []))
        : read.flatMap((pair) => (pair.style === style ? pair.found : []));
    return [style, { sources: own.length, results: found.length, found: mean(found.map(Number)) }];
  });
  await keep(`everyday/${name}`, { labels: "model-labelled", ...Object.fromEntries(figures) });
}

const program = new Command("npx tsx bench/styles.ts");
program
  .command("sheet <model> <sources> <pairs>")
  .description("print the pairs, unnamed")
  .action(sheet);
program
  .command("report <pairs> <answers> <name>")
  .description('read lines such as "17 A" or "18 same", and write results/everyday/NAME.json')
  .action(report);
await program.parseAsync();
