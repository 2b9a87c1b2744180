import type { Candidate } from "../decode/generator.js";
import { plainForm, plainWords } from "../text/words.js";
import type { Notice, Paraphrase } from "./result.js";

export type JudgedCandidate = Candidate & Paraphrase;

export interface Selection {
  chosen: JudgedCandidate[];
  rejected: (JudgedCandidate & Notice)[];
}

const REJECTIONS = {
  unfinished: "it ran past the model's length limit",
  "no-words": "it has no words",
  garbled: "it holds a broken or control character",
  copy: "it is the input again",
  repeat: "it repeats another candidate",
  meaning: "the discriminator doubts that it means the same",
};

function fault(
  candidate: JudgedCandidate,
  source: string,
  threshold: number | null,
): keyof typeof REJECTIONS | undefined {
  const form = plainForm(candidate.text);
  if (!candidate.finished) return "unfinished";
  if (form === "") return "no-words";
  if (/[\uFFFD\p{Cc}]/u.test(candidate.text)) return "garbled";
  if (form === plainForm(source)) return "copy";
  if (candidate.meaning !== null && threshold !== null && candidate.meaning < threshold) return "meaning";
  return undefined;
}

/** The F1 of shared words, each counting by its length: long words carry the content, and short ones the form. */
function sharedContent(first: string, second: string): number {
  const [own, other] = [first, second].map((text) => new Set(plainWords(text)));
  const letters = (words: Iterable<string>): number => [...words].join("").length;
  return (2 * letters([...own].filter((word) => other.has(word)))) / (letters(own) + letters(other));
}

/** Drops what is no paraphrase, and keeps the best `count` by fluency and by likeness of meaning. */
export function select(
  source: string,
  candidates: JudgedCandidate[],
  count: number,
  threshold: number | null,
): Selection {
  const merit = ({ text, fluency, meaning }: JudgedCandidate): number =>
    fluency + sharedContent(text, source) + (meaning ?? 0);
  const ranked = candidates
    .map((candidate) => ({ candidate, merit: merit(candidate) }))
    .sort((a, b) => b.merit - a.merit);
  const passed = new Map<string, JudgedCandidate>();
  const rejected: Selection["rejected"] = [];
  const seen = new Set<string>();
  for (const { candidate } of ranked) {
    // Several latents often give the very same text, which is one candidate.
    if (seen.has(candidate.text)) continue;
    seen.add(candidate.text);
    const form = plainForm(candidate.text);
    const reason = fault(candidate, source, threshold) ?? (passed.has(form) ? "repeat" : undefined);
    if (reason) rejected.push({ ...candidate, reason, message: REJECTIONS[reason] });
    else passed.set(form, candidate);
  }
  return { chosen: [...passed.values()].slice(0, count), rejected };
}

export function explainShortfall({ chosen, rejected }: Selection, count: number): Notice | null {
  if (chosen.length >= count) return null;
  const causes = Object.keys(REJECTIONS).flatMap((reason) => {
    const times = rejected.filter((candidate) => candidate.reason === reason).length;
    return times > 0 ? [`${reason} ${times}`] : [];
  });
  const drawn = `${chosen.length + rejected.length} different candidates`;
  const detail = causes.length > 0 ? ` (rejected: ${causes.join(", ")})` : "";
  return {
    reason: "too-few-variants",
    message: `Found ${chosen.length} of ${count} paraphrases among ${drawn}${detail}. Another seed or decoder may find more.`,
  };
}
