import { basename } from "node:path";
import { Random } from "../../backend/random.js";
import { InputError, type Notify } from "../../errors.js";
import { extras } from "../../io/extras.js";
import { jsonLines } from "../../io/files.js";
import { DEFAULT_ENCODER, SentenceEncoder } from "../../io/sentence-encoder.js";
import { checkEnding, withOutputs, writeOutput } from "../../io/write.js";
import { rounded } from "../../numbers.js";
import { EmbeddingCache } from "../../scoring/embedder.js";
import { plainForm } from "../../text/words.js";
import type { Group } from "../corpus.js";
import { filesOf, readCorpus } from "../read.js";
import { cutAtShare, cutAtThreshold, scorePairs } from "./pairs.js";
import { regroupReport } from "./report.js";

/** The share implied by Xu and Huang's counts. Their 0.8 threshold only suits InferSent. */
const PAPER_SHARE = 0.38;
/** A group's pairs grow with the square of its size. */
const LARGEST_GROUP = 1000;
/** How many random and true pairs the report's distributions rest on. */
const SAMPLED_PAIRS = 2000;
const PLOTTED_GROUPS = 6;

export interface RegroupOptions {
  out: string;
  overwrite?: boolean;
  threshold?: number;
  keepShare?: number;
  encoder?: string;
  report?: string;
  paraphrases?: string;
  notify: Notify;
  onProgress?: (done: number, total: number) => void;
}

type Regrouped = Record<"groups" | "pairs" | "kept" | "cut", number>;

/** Drops sentences that repeat another of their group, since such a pair teaches copying. */
function withoutRepeats(groups: Group[], file: string, notify: Notify): Group[] {
  let repeats = 0;
  const distinct = groups.map((group, row) => {
    if (group.sentences.length > LARGEST_GROUP) {
      throw new InputError(
        `${file}: group ${group.id ?? row + 1} has ${group.sentences.length} sentences, ` +
          `and the limit is ${LARGEST_GROUP}.`,
      );
    }
    const forms = group.sentences.map(plainForm);
    const sentences = group.sentences.filter((_, index) => forms.indexOf(forms[index]) === index);
    repeats += forms.length - sentences.length;
    return { ...group, sentences };
  });
  if (repeats > 0) notify(`Left out ${repeats} sentences that repeat another of their group.`);
  return distinct;
}

/** Pairs of sentences from two different groups. */
function randomPairs(groups: Group[], random: Random): string[][] {
  return Array.from({ length: groups.length > 1 ? SAMPLED_PAIRS : 0 }, () => {
    const first = random.below(groups.length);
    const second = (first + 1 + random.below(groups.length - 1)) % groups.length;
    return [groups[first], groups[second]].map(
      ({ sentences }) => sentences[random.below(sentences.length)],
    );
  });
}

/** COCO-P (Xu and Huang) for any grouped data: keeps the closest pairs within groups. */
export async function regroup(file: string, options: RegroupOptions): Promise<Regrouped> {
  const { out, report, paraphrases, overwrite } = options;
  if (paraphrases && !report)
    throw new InputError("--paraphrases is shown in the report, so it needs --report.");
  checkEnding(out, [".jsonl", ".ndjson"]);
  checkEnding(report, [".html", ".htm"]);
  if (report) extras(options.notify);
  const claim = { inputs: [...filesOf(file), paraphrases], outputs: [out, report], overwrite };
  return withOutputs(claim, () => writeClosestPairs(file, options));
}

async function writeClosestPairs(file: string, options: RegroupOptions): Promise<Regrouped> {
  const { out, threshold, keepShare = PAPER_SHARE, report, paraphrases, notify } = options;
  const groups = withoutRepeats(await readCorpus(file, notify), file, notify);
  const random = new Random("regroup");
  const truePairs = random
    .shuffled(paraphrases ? await readCorpus(paraphrases, notify) : [])
    .slice(0, SAMPLED_PAIRS);
  const samples = {
    random: report ? randomPairs(groups, random) : [],
    paraphrases: truePairs.map(({ sentences }) => sentences.slice(0, 2)),
    plotted: random
      .shuffled(groups)
      .slice(0, PLOTTED_GROUPS)
      .map(({ sentences }) => sentences),
  };

  const encoder = await SentenceEncoder.load(options.encoder ?? DEFAULT_ENCODER, notify);
  try {
    const cache = new EmbeddingCache(encoder);
    const pinned = new Set(Object.values(samples).flat(2));
    const pairs = await scorePairs(groups, cache, pinned, options.onProgress);
    const { kept, cut } =
      threshold === undefined ? cutAtShare(pairs, keepShare) : cutAtThreshold(pairs, threshold);
    await writeOutput(
      out,
      jsonLines(kept.map((pair) => ({ ...pair, cosine: rounded(pair.cosine, 4) }))),
    );
    if (report) {
      await cache.load([...pinned]);
      const names = { corpus: basename(file), encoder: basename(encoder.name) };
      await writeOutput(
        report,
        await regroupReport({ ...names, groups: groups.length, pairs, kept, cut, samples, cache }),
      );
    }
    return { groups: groups.length, pairs: pairs.length, kept: kept.length, cut };
  } finally {
    await encoder.dispose();
  }
}
