// The sentences of the blind test. Each set is a fresh draw, and shares none with another.
import { corpusTexts, type Origin, ownRows } from "../../scripts/own-data.js";
import { Random } from "../../src/backend/random.js";
import { linesOf, readText } from "../../src/io/files.js";
import { packagePath } from "../../src/io/paths.js";
import { plainForm, plainWords } from "../../src/text/words.js";
import { ownGroups, rowsIn } from "../measure.js";

export const LONG_WORDS = 20;
/** Of the corpora that give training sources, only every tenth line is drawn from, and it is never trained on. */
const HELD_OUT_EVERY = 10;

const isShort = (text: string): boolean => plainWords(text).length < LONG_WORDS;
const isLong = (text: string): boolean => !isShort(text) && plainWords(text).length <= 45;
const isQuestion = (text: string): boolean => isShort(text) && text.endsWith("?");

/** A corpus of the data folder, or a model-written list in this folder. */
const POOLS: [kind: string, corpus: string, count: number, wanted: (text: string) => boolean][] = [
  ["customers", "banking77/test", 37, isShort],
  ["workplace", "sentences/18f-handbook", 37, isShort],
  ["chat", "clinc150/test", 25, isShort],
  ["chat", "snips/test", 12, isShort],
  ["questions", "sentences/tatoeba", 25, isQuestion],
  ["questions", "sentences/persona-chat-synthetic", 12, isQuestion],
  ["instructions", "instructions.txt", 37, isShort],
  ["interface", "interface.txt", 37, isShort],
  ["prompts", "prompts.txt", 37, isShort],
  ["long", "sentences/18f-handbook", 45, isLong],
  ["long", "wiki-concise/train", 20, isLong],
];

async function trainedOn(data: string): Promise<Set<string>> {
  const own = [...(await ownRows(data, "written")), ...(await ownRows(data, "labelled"))];
  const pairs = await rowsIn<Record<"source" | "target", string>>(`${data}/tatoeba/train.jsonl.gz`);
  const texts = [
    ...own.map(({ source }) => source),
    ...(await ownGroups()).flatMap(({ sentences }) => sentences),
    ...pairs.flatMap(({ source, target }) => [source, target]),
    ...(await corpusTexts(data, "clinc150/train")),
  ];
  return new Set(texts.map(plainForm));
}

async function poolOf(data: string, corpus: string): Promise<{ origin: Origin; text: string }[]> {
  if (corpus.endsWith(".txt")) {
    const lines = linesOf(await readText(packagePath("bench/blind", corpus)));
    return lines.map((text) => ({ origin: { source: text }, text }));
  }
  return (await corpusTexts(data, corpus))
    .map((text, index) => ({ origin: { corpus, line: index + 1 }, text }))
    .filter(({ origin }) => corpus.endsWith("/test") || origin.line % HELD_OUT_EVERY === 0);
}

/** `used` are the sources of the other sets. */
export async function drawSources(
  data: string,
  used: string[],
): Promise<(Origin & { kind: string })[]> {
  const taken = new Set([...(await trainedOn(data)), ...used.map(plainForm)]);
  const drawn = [];
  for (const [kind, corpus, count, wanted] of POOLS) {
    const pool = new Random("blind").shuffled(await poolOf(data, corpus));
    const fresh = pool
      .filter(({ text }) => wanted(text) && !taken.has(plainForm(text)))
      .slice(0, count);
    if (fresh.length < count) throw new Error(`${corpus} has too few fresh sentences left.`);
    drawn.push(...fresh.map(({ origin }) => ({ kind, ...origin })));
  }
  return drawn;
}
