// Makes the bundled model's training pairs from open corpora: tsx scripts/bundled-data.ts DATA OUT.jsonl
// DATA holds the folders tatoeba, clinc150, paws and coco; docs/bundled-model.md describes them.
import { jsonLines, writeSafely } from "../src/system/files.js";
import { Random } from "../src/tensor/random.js";
import { plainForm, plainWords } from "../src/text/words.js";
import { FORM_WORDS, groupsOf, intents, openPairs } from "./open-pairs.js";

const [data, out] = process.argv.slice(2);
if (!out) throw new Error("Usage: tsx scripts/bundled-data.ts DATA OUT.jsonl");
const random = new Random("bundled data");

const sources = await openPairs(data, random);

// These corpora have few different content words, so a model of them alone cannot copy an unfamiliar one.
// Each pair therefore comes again with some words that both sides share swapped for words from elsewhere.
const otherText = [
  ...(await groupsOf(data, "paws")),
  ...(await groupsOf(data, "coco")),
  ...(await intents(data)),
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
