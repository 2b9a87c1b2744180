import { groupsOf } from "../backend/buckets.js";
import type { Manifest } from "../models/manifest.js";
import { MaskedText } from "../text/sentinels.js";
import { UNKNOWN } from "../tokenizer/tokens.js";
import { MaskedPrompt, type Source } from "./masked-prompt.js";
import type { Draw, SearchSettings, TextGenerator } from "./text-generator.js";

export interface Controls extends Pick<SearchSettings, "seed" | "beam"> {
  decoder?: SearchSettings["decoder"];
  /** How many results are wanted. */
  count: number;
  change: "low" | "medium" | "high";
  /** Asks for exactly `count` plain draws. */
  raw: boolean;
}

export interface Proposal {
  text: string;
  /** The mean log-probability of its tokens. */
  logProb: number;
  /** False when it was cut off at the length limit. */
  finished: boolean;
  /** The source and the text as the model read and wrote them, with sentinels. */
  masked: [prompt: string, output: string];
}

/** Writes candidate rewordings. What it gives for a source does not depend on the other sources. */
export interface Proposer {
  /** Whether it can read all of a source. */
  fits(source: Source): boolean;
  /** Whether a sentence is better reworded clause by clause. */
  prefersClauses(source: Omit<Source, "midSentence">): boolean;
  /** The symbols of a text that it would lose unless they are protected. */
  unknownSymbols(text: string): string[];
  /** Each round gives new draws. */
  propose(
    requests: { source: Source; controls: Controls }[],
    round: number,
    signal?: AbortSignal,
  ): Promise<Proposal[][]>;
  /** The mean log-probability of each proposal's source given the proposal, which is low where something was lost. */
  reverseLogProbs(proposals: Proposal[]): Promise<number[]>;
}

const LONG_SENTENCE_WORDS = 20;
const SYMBOL = /[^\p{L}\p{N}\p{M}\s\p{Cc}]/gu;

/** A trained model as a Proposer, sampled as its manifest says. */
export class ModelProposer implements Proposer {
  constructor(
    private readonly generator: TextGenerator,
    private readonly manifest: Manifest,
  ) {}

  fits(source: Source): boolean {
    return this.generator.fits(new MaskedPrompt(source, this.manifest).text);
  }

  prefersClauses({ text, spans }: Omit<Source, "midSentence">): boolean {
    const masked = new MaskedText(text, spans, this.manifest.sentinels).text;
    return masked.split(" ").length > LONG_SENTENCE_WORDS || !this.generator.fits(masked);
  }

  unknownSymbols(text: string): string[] {
    const symbols = this.manifest.sentinels.length > 0 ? [...new Set(text.match(SYMBOL))] : [];
    return symbols.filter((symbol) => this.generator.tokenizer.encode(symbol).includes(UNKNOWN));
  }

  async propose(
    requests: { source: Source; controls: Controls }[],
    round: number,
    signal?: AbortSignal,
  ): Promise<Proposal[][]> {
    const proposals: Proposal[][] = requests.map(() => []);
    const draws = requests.flatMap(({ source, controls }, request) => {
      const prompt = new MaskedPrompt(source, this.manifest);
      const search = this.searchFor(controls, round);
      return this.drawsFor(prompt.text, controls, round).map((draw) => ({
        ...draw,
        request,
        prompt,
        search,
      }));
    });
    // Draws that ask for the same search are decoded together, whatever their other controls.
    for (const alike of groupsOf(draws, ({ search }) => `${search.decoder} ${search.beam}`)) {
      const found = await this.generator.generate(alike, { ...alike[0].search, signal });
      for (const [index, { request, prompt }] of alike.entries()) {
        for (const { text, logProb, finished } of found[index].slice(
          0,
          requests[request].controls.raw ? 1 : undefined,
        ))
          proposals[request].push({
            text: prompt.restore(text),
            logProb,
            finished,
            masked: [prompt.text, text],
          });
      }
    }
    return proposals;
  }

  reverseLogProbs(proposals: Proposal[]): Promise<number[]> {
    return this.generator.likelihood(
      proposals.map(({ masked: [prompt, output] }) => [output, prompt]),
    );
  }

  /** Greedy decoding errs least. Later rounds sample, since more latents would mostly repeat its outputs. */
  private searchFor({ decoder, beam }: Controls, round: number): Omit<SearchSettings, "seed"> {
    return {
      decoder:
        decoder ?? (this.generator.network.noiseWidth > 0 && round === 0 ? "greedy" : "sample"),
      beam,
    };
  }

  private drawsFor(prompt: string, controls: Controls, round: number): Draw[] {
    const { count, raw, seed, change } = controls;
    const { drawsPerResult, spread, copyPenalties } = this.manifest.decoding;
    const wanted = raw ? count : count * drawsPerResult;
    const search = { ...this.searchFor(controls, round), seed, firstDraw: round * wanted };
    const draws = this.generator.drawsOf(prompt, wanted, search);
    const penalties = copyPenalties[change];
    return raw
      ? draws
      : draws.map((draw, at) => ({
          ...draw,
          spread,
          copyPenalty: penalties[at % penalties.length],
        }));
  }
}
