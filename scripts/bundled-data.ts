// Makes the bundled model's training pairs from open corpora: tsx scripts/bundled-data.ts DATA OUT.jsonl
// DATA holds the folders tatoeba, clinc150, paws and coco; docs/bundled-model.md describes them.
import { join } from "node:path";
import { parseJsonLines } from "../src/data/formats/json-lines.js";
import { readCorpus } from "../src/data/read.js";
import { jsonLines, readText, writeSafely } from "../src/system/files.js";
import { Random } from "../src/tensor/random.js";
import { joinTokens, plainForm, plainWords } from "../src/text/words.js";

type Pair = [string, string];

const [data, out] = process.argv.slice(2);
if (!out) throw new Error("Usage: tsx scripts/bundled-data.ts DATA OUT.jsonl");
const random = new Random("bundled data");

/** Words that may differ between two requests without changing what is asked. */
const FORM_WORDS = new Set(
  `a an the i me my you your it is are am be do does can could would will should may might please kindly to of for in on
  at with about that this there some any what whats how tell let know give show find out need want like id im ive have
  has got get go ahead help now currently right exactly just able possible way so really wondering`.split(/\s+/),
);

function content(sentence: string): string {
  return [...new Set(plainWords(sentence).filter((word) => !FORM_WORDS.has(word)))].sort().join(" ");
}

/** CLINC150 and part of COCO are in lower case and unpunctuated. */
function asProse(text: string): string {
  const asks = /^(what|how|when|where|why|who|which|is|are|am|do|does|did|can|could|will|would|should|may|has|have i)/i;
  const sentence = text.replace(/\bi\b/g, "I").replace(/^./, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(sentence) ? sentence : sentence + (asks.test(sentence) ? "?" : ".");
}

/** Up to `partners` pairs for each sentence, with others that have just the same content words. */
function closePairs(sentences: string[], partners: number): Pair[] {
  const alike = new Map<string, string[]>();
  for (const sentence of random.shuffled(sentences))
    alike.set(content(sentence), [...(alike.get(content(sentence)) ?? []), sentence]);
  return [...alike.values()].flatMap((set) =>
    set.flatMap((first, index) =>
      set.slice(index + 1, index + 1 + partners).map((second): Pair => [asProse(first), asProse(second)]),
    ),
  );
}

async function groupsOf(folder: string): Promise<string[][]> {
  return (await readCorpus(join(data, folder, "train.jsonl.gz"), console.error)).map(({ sentences }) => sentences);
}

async function intents(): Promise<string[][]> {
  const byLabel = new Map<string, string[]>();
  const text = await readText(join(data, "clinc150", "train.jsonl.gz"));
  for (const [, row] of parseJsonLines(text, (line, cause) => new Error(`clinc150, line ${line}: ${cause}`))) {
    const { text, label } = row as { text: string; label: string };
    if (label !== "oos") byLabel.set(label, [...(byLabel.get(label) ?? []), text]);
  }
  return [...byLabel.values()];
}

const sources: Record<string, string[][]> = {
  tatoeba: await groupsOf("tatoeba"),
  clinc150: (await intents()).flatMap((requests) => closePairs(requests, 4)),
  coco: (await groupsOf("coco")).flatMap((captions) => closePairs(captions, 2)),
  paws: (await groupsOf("paws")).map((pair) => pair.map((sentence) => joinTokens(sentence.split(" ")))),
};

// These corpora have few different content words, so a model of them alone cannot copy an unfamiliar one.
// Each pair therefore comes again with some words that both sides share swapped for words from elsewhere.
const otherText = [
  ...(await groupsOf("paws")),
  ...(await groupsOf("coco")),
  ...(await intents()),
  ...sources.tatoeba,
].flat();
const lexicon = [
  ...new Set(otherText.flatMap((sentence) => sentence.match(/(?<= )(\p{L}{3,}|\d+)(?=[ .?,])/gu) ?? [])),
];
const names = lexicon.filter((word) => /^\p{Lu}\p{Ll}/u.test(word));
const words = lexicon.filter((word) => /^\p{Ll}+$/u.test(word));
const uses = new Map<string, number>();
for (const word of sources.tatoeba.flat().flatMap(plainWords)) uses.set(word, (uses.get(word) ?? 0) + 1);
/** Words used more often than this in Tatoeba carry grammar, and stay. */
const COMMON = 400;

function standIn(word: string): string | undefined {
  if (/^\d+$/.test(word)) return String(random.below(10 ** (1 + random.below(4))));
  const rare = word.length > 3 && !FORM_WORDS.has(word.toLowerCase()) && (uses.get(word.toLowerCase()) ?? 0) < COMMON;
  if (word === "Tom" || word === "Mary" || (rare && /^\p{Lu}/u.test(word))) return names[random.below(names.length)];
  return rare && random.uniform() < 0.6 ? words[random.below(words.length)] : undefined;
}

function varied(pair: string[]): string[] {
  const token = /(?<!['’\p{L}])[\p{L}\d]+(?!['’]t|[\p{L}\d])/gu;
  const [first, second] = pair.map((sentence) => new Set(sentence.match(token)));
  const swaps = new Map([...first].filter((word) => second.has(word)).map((word) => [word, standIn(word)]));
  return pair.map((sentence) => sentence.replace(token, (word) => swaps.get(word) ?? word));
}

const rows = Object.entries(sources).flatMap(([name, all]) => {
  const pairs = all.filter(([first, second]) => plainForm(first) !== plainForm(second));
  const copies = name === "clinc150" ? [...pairs, ...pairs, ...pairs] : pairs;
  const variants = copies.map(varied).filter((variant, index) => variant[0] !== copies[index][0]);
  console.error(`${name}: ${pairs.length} pairs and ${variants.length} variants`);
  return [...pairs, ...variants].map(([source, target]) => ({ source, target }));
});
await writeSafely(out, jsonLines(rows));
