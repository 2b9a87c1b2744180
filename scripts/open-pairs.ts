// Pairs that mean the same, from the open corpora in a folder: tatoeba, clinc150, paws and coco.
import { join } from "node:path";
import type { Random } from "../src/backend/random.js";
import { parseJsonLines } from "../src/datasets/formats/json-lines.js";
import { readCorpus } from "../src/datasets/read.js";
import { readText } from "../src/io/files.js";
import { joinTokens, plainWords } from "../src/text/words.js";

/** Words that may differ between two requests without changing what is asked. */
export const FUNCTION_WORDS = new Set(
  `a an the i me my you your it is are am be do does can could would will should may might please kindly to of for in on
  at with about that this there some any what whats how tell let know give show find out need want like id im ive have
  has got get go ahead help now currently right exactly just able possible way so really wondering`.split(
    /\s+/,
  ),
);

function content(sentence: string): string {
  return [...new Set(plainWords(sentence).filter((word) => !FUNCTION_WORDS.has(word)))]
    .sort()
    .join(" ");
}

/** CLINC150 and part of COCO are in lower case and unpunctuated. */
function asProse(text: string): string {
  const asks =
    /^(what|how|when|where|why|who|which|is|are|am|do|does|did|can|could|will|would|should|may|has|have i)/i;
  const sentence = text.replace(/\bi\b/g, "I").replace(/^./, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(sentence) ? sentence : sentence + (asks.test(sentence) ? "?" : ".");
}

/** Up to `partners` pairs for each sentence, with others that have just the same content words. */
function closePairs(sentences: string[], partners: number, random: Random): string[][] {
  const alike = new Map<string, string[]>();
  for (const sentence of random.shuffled(sentences))
    alike.set(content(sentence), [...(alike.get(content(sentence)) ?? []), sentence]);
  return [...alike.values()].flatMap((set) =>
    set.flatMap((first, index) =>
      set.slice(index + 1, index + 1 + partners).map((second) => [asProse(first), asProse(second)]),
    ),
  );
}

export async function groupsOf(data: string, folder: string): Promise<string[][]> {
  return (await readCorpus(join(data, folder, "train.jsonl.gz"), console.error)).map(
    ({ sentences }) => sentences,
  );
}

export async function intents(data: string): Promise<string[][]> {
  const byLabel = new Map<string, string[]>();
  const text = await readText(join(data, "clinc150", "train.jsonl.gz"));
  for (const [, row] of parseJsonLines(
    text,
    (line, cause) => new Error(`clinc150, line ${line}: ${cause}`),
  )) {
    const { text, label } = row as { text: string; label: string };
    if (label !== "oos") byLabel.set(label, [...(byLabel.get(label) ?? []), text]);
  }
  return [...byLabel.values()];
}

export async function openPairs(
  data: string,
  random: Random,
): Promise<Record<"tatoeba" | "clinc150" | "coco" | "paws", string[][]>> {
  return {
    tatoeba: await groupsOf(data, "tatoeba"),
    clinc150: (await intents(data)).flatMap((requests) => closePairs(requests, 4, random)),
    coco: (await groupsOf(data, "coco")).flatMap((captions) => closePairs(captions, 2, random)),
    paws: (await groupsOf(data, "paws")).map((pair) =>
      pair.map((sentence) => joinTokens(sentence.split(" "))),
    ),
  };
}
