import type { Segment } from "../text/segments.js";
import { MaskedText } from "../text/sentinels.js";

const CURLY_APOSTROPHE = /(?<=[\p{L}\p{Co}])’/gu;
const STRAIGHT_APOSTROPHE = /(?<=[\p{L}\p{Co}])'/gu;
const FINAL_MARKS = /[.!?…]+$/;
const UNPUNCTUATED_END = /[\p{L}\p{N}\p{Co}]$/u;
const QUESTION_WORD =
  /^(what|how|when|where|why|who|which|is|are|am|do|does|did|can|could|will|would|should)\b/i;
const MISSING_CAPITAL = /^\p{Ll}|(?<!\S)i(?=[ ']|$)/gu;
const OPENING_CAPITAL = /^(?!I\b)\p{Lu}(?!\p{Lu})/u;
const STOP_AFTER_ABBREVIATION = /(?<=\p{L}\.)\.$/u;

/** A source as model input: spans become sentinels; a capital and final mark are added. */
export class MaskedPrompt {
  readonly text: string;
  private readonly masked: MaskedText;
  private readonly normalised: boolean;

  constructor(
    private readonly source: Segment,
    { language, sentinels }: { language: string; sentinels: string[] },
  ) {
    this.masked = new MaskedText(source.text, source.spans, sentinels);
    // Without sentinels a name may open the sentence, and its case must not be touched.
    const opensWithSpan =
      source.spans[0]?.start === 0 && this.masked.text.startsWith(source.text.slice(0, 1));
    this.normalised = language === "en" && !opensWithSpan;
    const text = this.masked.text.replace(CURLY_APOSTROPHE, "'");
    const ending = UNPUNCTUATED_END.test(text) ? (QUESTION_WORD.test(text) ? "?" : ".") : "";
    this.text = this.normalised
      ? text.replace(MISSING_CAPITAL, (letter) => letter.toUpperCase()) + ending
      : text;
  }

  /** Restores the spans, and the source's case and final punctuation, in a model's output. */
  restore(output: string): string {
    const { text } = this.masked;
    let plain =
      text.search(CURLY_APOSTROPHE) < 0 ? output : output.replace(STRAIGHT_APOSTROPHE, "’");
    if (this.normalised) {
      if (!FINAL_MARKS.test(text))
        plain = plain.replace(/[.!?…:]*$/, text.endsWith(":") ? ":" : "");
      if (this.source.midSentence || /^\p{Ll}/u.test(text))
        plain = plain.replace(OPENING_CAPITAL, (letter) => letter.toLowerCase());
      if (/^\p{Ll}\P{Lu}*$/u.test(text)) plain = plain.toLowerCase();
    }
    return this.masked.restore(plain).replace(STOP_AFTER_ABBREVIATION, "");
  }
}
