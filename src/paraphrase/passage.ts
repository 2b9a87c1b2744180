import type { OpenModel } from "../store/open.js";
import { isForeign } from "../text/language.js";
import { type Segment, segmentsOf } from "../text/segments.js";
import { MaskedText } from "../text/sentinels.js";
import { replaceSpans, type Span } from "../text/spans.js";
import { UNKNOWN } from "../text/tokens.js";
import { plainWords, withApostrophes } from "../text/words.js";
import type { Standard } from "./checks/index.js";
import type { Request } from "./options.js";
import type { Notice } from "./result.js";

/** A sentence with more words than this is reworded clause by clause, where it has clauses. */
const LONG_SENTENCE_WORDS = 20;

const CURLY_APOSTROPHE = /(?<=[\p{L}\p{Co}])’/gu;
const FINAL_MARKS = /[.!?…]+$/;
const ASKS = /^(what|how|when|where|why|who|which|is|are|am|do|does|did|can|could|will|would|should)\b/i;

/** One sentence or clause of an input, as the model is shown it and as its candidates are checked. */
export class Passage {
  readonly standard: Standard;
  /** What the model reads. */
  readonly prompt: string;
  private readonly masked: MaskedText;
  /** Whether it is a later clause of its sentence, and so takes no capital even if the source opens with a name. */
  private readonly follows: boolean;

  constructor(
    { text: input, veto }: Pick<Request, "text" | "veto">,
    readonly segment: Segment,
    { manifest }: OpenModel,
  ) {
    const source = input.slice(segment.start, segment.end);
    const english = manifest.language === "en";
    this.standard = {
      source,
      spans: segment.spans,
      english,
      meaningThreshold: manifest.meaningThreshold,
      veto: veto && ((candidate) => veto(input.slice(0, segment.start) + candidate + input.slice(segment.end))),
    };
    this.follows = /(?:\S [—–-] |—|; |\p{Ll} )$/u.test(input.slice(Math.max(0, segment.start - 4), segment.start));
    this.masked = new MaskedText(source, segment.spans, manifest.sentinels);
    const text = this.masked.text.replace(CURLY_APOSTROPHE, "'");
    // Models learn from whole sentences, so a clause or a query is dressed as one, and undressed after.
    const ending = /[\p{L}\p{N}\p{Co}]$/u.test(text) ? (ASKS.test(text) ? "?" : ".") : "";
    const capitalised = text.replace(/^\p{Ll}|(?<!\S)i(?=[ ']|$)/gu, (letter) => letter.toUpperCase());
    this.prompt = this.dressed ? capitalised + ending : text;
  }

  /** An output of the model with the protected spans back in, and the source's manner of opening and closing. */
  finish(output: string): string {
    const { text } = this.masked;
    let plain = text.search(CURLY_APOSTROPHE) < 0 ? output : output.replace(/(?<=[\p{L}\p{Co}])'/gu, "’");
    if (this.dressed && !FINAL_MARKS.test(text)) plain = plain.replace(/[.!?…:]*$/, text.endsWith(":") ? ":" : "");
    if (this.dressed && (this.follows || /^\p{Ll}/u.test(text)))
      plain = plain.replace(/^(?!I\b)\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase());
    if (this.dressed && /^\p{Ll}\P{Lu}*$/u.test(text)) plain = plain.toLowerCase();
    // An abbreviation at the end brings its own full stop.
    return this.masked.restore(plain).replace(/(?<=\p{L}\.)\.$/u, "");
  }

  /** Without sentinels a name may open the sentence, and its case must not be touched. */
  private get dressed(): boolean {
    const { english, source, spans } = this.standard;
    return english && (spans[0]?.start !== 0 || !this.masked.text.startsWith(source.slice(0, 1)));
  }
}

export function passagesOf({ text: given, settings, wrapped, veto }: Request, model: OpenModel): Passage[] {
  const { generator, manifest } = model;
  const input = manifest.language === "en" && settings.keep.length === 0 ? withApostrophes(given) : given;
  const isLong = (sentence: string, spans: Span[]): boolean => {
    const { text } = new MaskedText(sentence, spans, manifest.sentinels);
    return text.split(" ").length > LONG_SENTENCE_WORDS || !generator.fits(text);
  };
  // A symbol that the vocabulary lacks would be dropped in silence, unless a sentinel carries it.
  const symbols = manifest.sentinels.length > 0 ? [...new Set(input.match(/[^\p{L}\p{N}\p{M}\s\p{Cc}]/gu))] : [];
  const unknown = symbols.filter((symbol) => generator.tokenizer.encode(symbol).includes(UNKNOWN));
  const keep = [...settings.keep, ...unknown];
  const segments = segmentsOf(input, { keep, wrapped, english: manifest.language === "en" }, isLong);
  // A veto reads the whole text, of which one passage among several knows too little.
  return segments.map((segment) => new Passage({ text: input, veto: segments[1] ? undefined : veto }, segment, model));
}

/** Why a passage cannot be reworded, if it cannot. */
export async function declined(
  { standard, prompt }: Passage,
  { generator, manifest }: OpenModel,
): Promise<Notice | undefined> {
  const { source, spans } = standard;
  if (await isForeign(source, manifest.language)) {
    const name = new Intl.DisplayNames("en", { type: "language" }).of(manifest.language);
    return { reason: "language", message: `This model rewords ${name} only.` };
  }
  if (plainWords(replaceSpans(source, spans, () => " ")).length === 0) {
    return { reason: "no-words", message: spans.length > 0 ? "It has no words that may change." : "It has no words." };
  }
  if (generator.fits(prompt)) return undefined;
  return {
    reason: "too-long",
    message: `It is longer than the ${generator.limits.longestInput} tokens that this model reads.`,
  };
}
