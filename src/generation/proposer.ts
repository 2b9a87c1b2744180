import { groupsOf } from "../backend/buckets.js";
import type { Manifest } from "../models/manifest.js";
import { mean } from "../numbers.js";
import { clausesOf, type Segment } from "../text/segments.js";
import { findSpans, replaceSpans } from "../text/spans.js";
import { KEEP_MARK } from "../text/verbatim.js";
import { UNKNOWN } from "../tokenizer/tokens.js";
import { MaskedPrompt } from "./masked-prompt.js";
import type { Draw, SearchSettings, TextGenerator } from "./text-generator.js";

export interface Controls extends Pick<SearchSettings, "seed" | "beam"> {
  decoder?: SearchSettings["decoder"];
  /** How many results are wanted. */
  count: number;
  change: "low" | "medium" | "high";
  style?: string;
  like?: string;
  /** Asks for exactly `count` plain draws. */
  raw: boolean;
}

export interface Proposal {
  text: string;
  /** The mean log-probability of its tokens. */
  logProb: number;
  /** False when it was cut off at the length limit. */
  finished: boolean;
  /** Set if markup may have changed places, which the text cannot show of two equal arguments. */
  reordered?: boolean;
}

/** Writes candidate rewordings. What it gives for a source does not depend on the other sources. */
export interface Proposer {
  /** Whether it can read a sentence, or at least a clause of it. */
  fits(source: Segment): boolean;
  /** The symbols of a text that it would lose unless they are protected. */
  unknownSymbols(text: string): string[];
  /** Each round gives new draws. */
  propose(
    requests: { source: Segment; controls: Controls }[],
    round: number,
    signal?: AbortSignal,
  ): Promise<Proposal[][]>;
}

interface Part {
  clause: Segment;
  prompt: MaskedPrompt;
}

const LONG_SENTENCE_WORDS = 20;
const SYMBOL = /[^\p{L}\p{N}\p{M}\s\p{Cc}]/gu;

/** A sentence with some of its clauses replaced. */
function spliced(
  { text, start: offset }: Segment,
  clauses: Segment[],
  reworded: Proposal[],
): Proposal {
  const ranges = clauses.map(({ start, end }) => ({ start: start - offset, end: end - offset }));
  return {
    text: replaceSpans(text, ranges, (_, index) => reworded[index].text),
    logProb: mean(reworded.map(({ logProb }) => logProb)),
    finished: reworded.every(({ finished }) => finished),
    reordered: reworded.some(({ reordered }) => reordered),
  };
}

/** A trained model as a Proposer, sampled as its manifest says. */
export class ModelProposer implements Proposer {
  constructor(
    private readonly generator: TextGenerator,
    private readonly manifest: Manifest,
  ) {}

  fits(source: Segment): boolean {
    return this.partsOf(source).length > 0;
  }

  unknownSymbols(text: string): string[] {
    const symbols = this.manifest.sentinels.length > 0 ? [...new Set(text.match(SYMBOL))] : [];
    return symbols.filter(
      (symbol) =>
        (symbol === KEEP_MARK && this.manifest.input === "verbatim") ||
        this.generator.tokenizer.encode(symbol).includes(UNKNOWN),
    );
  }

  async propose(
    requests: { source: Segment; controls: Controls }[],
    round: number,
    signal?: AbortSignal,
  ): Promise<Proposal[][]> {
    const parts = requests.map(({ source, controls: asked }) => {
      const usual = asked.raw ? undefined : this.manifest.decoding.decoder;
      const controls = { ...asked, decoder: asked.decoder ?? usual };
      return this.partsOf(source).map((part) => ({ ...part, controls, found: [] as Proposal[] }));
    });
    const draws = parts.flat().flatMap((part) => {
      const search = this.searchFor(part.controls, round);
      return this.drawsFor(part.prompt.text, part.controls, round).map((draw) => ({
        draw,
        part,
        search,
      }));
    });
    // Draws that ask for the same search are decoded together, whatever their other controls.
    for (const alike of groupsOf(draws, ({ search }) => `${search.decoder} ${search.beam}`)) {
      const generated = await this.generator.generate(
        alike.map(({ draw }) => draw),
        { ...alike[0].search, signal },
      );
      for (const [index, { part }] of alike.entries()) {
        const kept = generated[index].slice(0, part.controls.raw ? 1 : undefined);
        part.found.push(
          ...kept.map(({ text, logProb, finished }) => ({
            text: part.prompt.restore(text),
            logProb,
            finished,
            reordered: !part.prompt.keepsOrder(text),
          })),
        );
      }
    }
    return requests.map(({ source, controls }, index) => {
      const own = parts[index];
      // Errors multiply, so a checked proposal rewords one clause and leaves the others.
      if (!controls.raw)
        return own.flatMap(({ clause, found }) =>
          found.map((one) => spliced(source, [clause], [one])),
        );
      const clauses = own.map(({ clause }) => clause);
      return own[0].found.map((_, draw) =>
        spliced(
          source,
          clauses,
          own.map(({ found }) => found[draw]),
        ),
      );
    });
  }

  /**
   * A sentence that is too long for the model is reworded by its clauses, less any that it cannot
   * read. A model with masked input has learned from short sentences only.
   */
  private partsOf(source: Segment): Part[] {
    const { generator, manifest } = this;
    const partOf = (clause: Segment): Part => ({
      clause,
      prompt: new MaskedPrompt(clause, manifest, generator.tokenizer),
    });
    const whole = partOf(source);
    const { text } = whole.prompt;
    const long = manifest.input === "masked" && text.split(" ").length > LONG_SENTENCE_WORDS;
    return (long || !generator.fits(text) ? clausesOf(source).map(partOf) : [whole]).filter(
      ({ prompt }) => generator.fits(prompt.text),
    );
  }

  /** Greedy decoding errs least. Later rounds sample, as more latents would repeat its outputs. */
  private searchFor({ decoder, beam }: Controls, round: number): Omit<SearchSettings, "seed"> {
    return {
      decoder:
        decoder ?? (this.generator.network.noiseWidth > 0 && round === 0 ? "greedy" : "sample"),
      beam,
    };
  }

  private drawsFor(prompt: string, controls: Controls, round: number): Draw[] {
    if (this.generator.network.model.styles) return this.controlledDraws(prompt, controls, round);
    const { count, raw, seed, change } = controls;
    const { drawsPerResult, spread, copyPenalties } = this.manifest.decoding;
    const wanted = raw ? count : count * drawsPerResult;
    const search = { ...this.searchFor(controls, round), seed, firstDraw: round * wanted };
    const like = controls.like && this.exemplarOf(controls.like);
    const penalties = copyPenalties[change];
    return this.generator.drawsOf(prompt, wanted, search).map((draw, at) => ({
      ...draw,
      ...(!raw && { spread, copyPenalty: penalties[at % penalties.length] }),
      ...(like && { like, spread: round === 0 && at === 0 ? 0 : 1 }),
    }));
  }

  /** An exemplar as the model would have met it in training. */
  private exemplarOf(text: string): string {
    const spans = findSpans(text, { english: this.manifest.language === "en" });
    const segment = { start: 0, end: text.length, text, spans, midSentence: false };
    return new MaskedPrompt(segment, this.manifest, this.generator.tokenizer).text;
  }

  /** The first draw under each control is greedy, unless sampling was asked for. */
  private controlledDraws(prompt: string, controls: Controls, round: number): Draw[] {
    const { count, raw, seed, change, style, decoder } = controls;
    const { drawsPerResult, controls: listed } = this.manifest.decoding;
    const asked = listed[change].map((control) => ({ ...control, style: style ?? control.style }));
    const wanted = raw ? count : count * drawsPerResult;
    const draws = Array.from({ length: wanted }, (_, at) => round * wanted + at);
    const repeats = (draw: number): boolean => draw >= asked.length;
    return draws
      .filter((draw) => raw || !repeats(draw) || (decoder ?? "sample") === "sample")
      .map((draw) => ({
        text: prompt,
        key: [seed, prompt, draw],
        control: asked[draw % asked.length],
        greedy: decoder === undefined && !repeats(draw),
      }));
  }
}
