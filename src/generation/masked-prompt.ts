import type { Manifest } from "../models/manifest.js";
import type { Segment } from "../text/segments.js";
import { MaskedText } from "../text/sentinels.js";
import {
  isReadable,
  KEEP_MARK,
  type Speller,
  shownVerbatim,
  withoutMarks,
} from "../text/verbatim.js";

const CURLY_APOSTROPHE = /(?<=[\p{L}\p{Co}])’/gu;
const STRAIGHT_APOSTROPHE = /(?<=[\p{L}\p{Co}])'/gu;
const FINAL_MARK = /[.!?…]$/;
const UNPUNCTUATED_END = /[\p{L}\p{N}\p{Co}]$/u;
const QUESTION_WORD =
  /^(what|how|when|where|why|who|which|is|are|am|do|does|did|can|could|will|would|should)\b/i;
const MISSING_CAPITAL = /^\p{Ll}|(?<!\S)i(?=[ ']|$)/gu;
const OPENING_CAPITAL = /^(?!I\b)\p{Lu}(?!\p{Lu})/u;
const STOP_AFTER_ABBREVIATION = /(?<=\p{L}\.)\.$/u;

/**
 * A source as model input. For `masked` input every span becomes a sentinel, and a capital and
 * final mark are added. `verbatim` input stays as typed, but for the spans that have no reading.
 */
export class MaskedPrompt {
  readonly text: string;
  private readonly masked: MaskedText;
  private readonly verbatim: boolean;
  private readonly normalised: boolean;
  /** The masked source without the marks around frozen words. */
  private readonly unmarked: string;

  constructor(
    private readonly source: Segment,
    { language, sentinels, input }: Pick<Manifest, "language" | "sentinels" | "input">,
    tokenizer: Speller,
  ) {
    const verbatim = input === "verbatim";
    this.verbatim = verbatim;
    this.masked = new MaskedText(source.text, source.spans, sentinels, (span) =>
      verbatim && isReadable(span, tokenizer) ? shownVerbatim(span) : undefined,
    );
    this.unmarked = verbatim ? withoutMarks(this.masked.text) : this.masked.text;
    // Without sentinels a name may open the sentence, and its case must not be touched.
    const opensWithSpan =
      source.spans[0]?.start === 0 && this.unmarked.startsWith(source.text.slice(0, 1));
    this.normalised = language === "en" && (!opensWithSpan || (verbatim && !source.midSentence));
    const text = this.masked.text.replace(CURLY_APOSTROPHE, "'");
    const ending = UNPUNCTUATED_END.test(text) ? (QUESTION_WORD.test(text) ? "?" : ".") : "";
    this.text =
      this.normalised && !verbatim
        ? text.replace(MISSING_CAPITAL, (letter) => letter.toUpperCase()) + ending
        : text;
  }

  /** Whether an output has the tags and unnumbered arguments in their order. */
  keepsOrder(output: string): boolean {
    return this.masked.keepsOrder(output);
  }

  /** Restores the spans, and the source's case and final punctuation, in a model's output. */
  restore(written: string): string {
    // The source's own asterisks are sentinels, so one that is written is a fault.
    const output = this.verbatim ? written.replaceAll(KEEP_MARK, "\uFFFD") : written;
    const text = this.unmarked;
    let plain =
      text.search(CURLY_APOSTROPHE) < 0 ? output : output.replace(STRAIGHT_APOSTROPHE, "’");
    if (this.normalised) {
      if (!FINAL_MARK.test(text)) plain = plain.replace(/[.!?…:]*$/, text.endsWith(":") ? ":" : "");
      if (this.source.midSentence || /^\p{Ll}/u.test(text))
        plain = plain.replace(OPENING_CAPITAL, (letter) => letter.toLowerCase());
      if (/^\p{Ll}\P{Lu}*$/u.test(text)) plain = plain.toLowerCase();
    }
    return this.masked.restore(plain).replace(STOP_AFTER_ABBREVIATION, "");
  }
}
