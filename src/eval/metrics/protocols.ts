import { lowerCaseTokens } from "../../text/words.js";
import { type BleuVariant, NLTK, SACREBLEU } from "./bleu.js";

export const PROTOCOL_NAMES = ["chen2020", "sacrebleu"] as const;
export type ProtocolName = (typeof PROTOCOL_NAMES)[number];

/** How BLEU is computed. Every other score uses the tokens of `chen2020` under either protocol. */
export interface Protocol {
  tokenize(text: string): string[];
  variant: BleuVariant;
  signature: string;
}

/** The tokens of the WMT script mteval-v13a, which sacreBLEU uses by default. */
export function tokens13a(text: string): string[] {
  const unescaped = text
    .replaceAll("<skipped>", "")
    .replaceAll("-\n", "")
    .replaceAll("&quot;", '"')
    .replaceAll("&amp;", "&")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">");
  const spaced = ` ${unescaped} `
    .replace(/[!"#$%&()*+/:;<=>?@[\\\]^_`{|}~]/g, " $& ")
    .replace(/(\D)([.,])/g, "$1 $2 ")
    .replace(/([.,])(\D)/g, " $1 $2")
    .replace(/(\d)-/g, "$1 - ");
  return spaced.match(/\S+/g) ?? [];
}

export const PROTOCOLS: Record<ProtocolName, Protocol> = {
  chen2020: {
    tokenize: lowerCaseTokens,
    variant: NLTK,
    signature: "protocol:chen2020|case:lower|tok:word|smooth:none",
  },
  sacrebleu: {
    tokenize: tokens13a,
    variant: SACREBLEU,
    signature: "protocol:sacrebleu|case:mixed|tok:13a|smooth:exp",
  },
};
