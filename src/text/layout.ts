// Tells prose from layout a line at a time, in Markdown, letters and plain text.
import { STATEMENT_TAG } from "./templates.js";

/**
 * `layout` is not language: code, maths, tables and markers. `fixed` is language that is not to
 * be reworded: headings, terms, addresses, and a letter's frame and quotations.
 */
export type LineKind = "prose" | "fixed" | "layout";

export interface ScannedLine {
  kind: LineKind;
  /** Where its words begin and end, without the marks around them. */
  start: number;
  end: number;
  /** Whether no layout separates it from the line of prose above. */
  follows: boolean;
}

/** How many following lines `scan` needs to see. */
export const LOOKAHEAD = 2;

/** Indentation, and the marks of lists, quotations, headings, check boxes, notes and definitions. */
const LINE_PREFIX =
  /^\s*(?:(?:[-*+•:]|#{1,6}|\d{1,3}[.)]|\(?[a-z]\)|\[[ xX]\]|\[\^[^\]\s]{1,50}\]:)\s+|>(?![=\d])\s*){0,40}/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const BLANK = /^$/;
export const PARAGRAPH_BREAK = /\n[ \t\r>]*\n/;

/** Blocks without prose that may run over several lines: how the first begins, and the last ends. */
const RAW_BLOCKS: [opening: RegExp, closing: RegExp][] = [
  [/^\$\$/, /\$\$/],
  [/^\\\[$/, /\\\]/],
  [/^\\begin\{/, /\\end\{/],
  [/^<!--/, /-->/],
  [/^\{\/\*/, /\*\/\}/],
  [/^\{#(?=\s|$)/, /#\}/],
  [/^<(?:pre|script|style|textarea)\b/i, /<\/(?:pre|script|style|textarea)>/i],
  [
    /^\{%-?\s*(?:raw|verbatim|comment|highlight)\b/,
    /\{%-?\s*end(?:raw|verbatim|comment|highlight)/,
  ],
  [/^\{\{[<%]\s*highlight\b/, /\/highlight/],
  [/^<[A-Za-z][\w.:-]*(?=$|\s[^>]*$)/, /(?<!=)>$/],
  [/^"""/, /"""/],
  [/^\|/, BLANK],
];
const MODULE_STATEMENT =
  /^(?:import (?:[{*'"]|\w+(?:,| from ['"]))|export (?:const|let|var|function|class|default|[{*]))/;
const FRONT_MATTER = /^(?:---|\+\+\+)$/;
const KEY = /^[\w-]+ ?[:=]/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/;
const UNDERLINE = /^(?:={2,}|-{2,})$/;

/** A MkDocs admonition or tab, whose content is indented by four spaces. */
export const INDENTING_MARKER = /^(?:!!!|\?\?\?\+?) [\w-]+(?: [\w -]+)?(?: ".*")?$|^===[!+]? "/;
const MARKERS = [
  INDENTING_MARKER,
  /^:{2,}/,
  /^\[!\w+\]/,
  /^\*?\[[^\]]{1,200}\]: ?\S/,
  /^(?:[-*_=] ?){2,200}$/,
  /^--8<--/,
  new RegExp(
    String.raw`^(?:(?:${STATEMENT_TAG}|\{\{[^{}]{1,200}\}\}|\{:[^{}]*\}|<[^<>]+>) ?){1,20}$`,
  ),
];

export const GREETING =
  /^(?:dear|hi|hello|hey|greetings|good (?:morning|afternoon|evening)|to whom it may concern)\b/i;
const SIGN_OFF = new RegExp(
  "^(?:(?:with )?(?:kind|kindest|best|warm|warmest|many) )?(?:regards|wishes|thanks|thank you|best|" +
    "(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?|yours|cheers|respectfully|warmly|love|" +
    "take care|all the best|thanks (?:again|in advance|and regards)|(?:talk|speak) soon)[,.!]?$",
  "i",
);
const MAIL_HEADER = /^(?:From|To|Cc|Bcc|Sent|Date|Subject): |^On .{5,200} wrote:$|^Sent from my /;
const FORWARDED = /^-{2,} ?(?:original|forwarded) message/i;
const SENTENCE_END = /[.!?:…]["”’)*_]{0,3}$/;
const HARD_BREAK = /(?: {2}|\\|<br ?\/?>)$/;
const FEW_WORDS = /^\S+(?: \S+){0,4}$/;

const occurrencesOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** The marks with which a line begins, such as those of a list. */
export function linePrefix(line: string): string {
  return LINE_PREFIX.exec(line)?.[0] ?? "";
}

export class LineScanner {
  /** Inside a raw block: whether a line is its last. */
  private closes: ((body: string) => boolean) | undefined;
  private first = true;
  private open = false;
  private afterHardBreak = false;
  /** A signature runs to the next full sentence after a blank line, and a forwarded letter to the end. */
  private frame: "signature" | "after-signature" | "forwarded" | undefined;

  /** In `markdown`, a quotation is the writer's own prose, and a parser has found the indented code. */
  constructor(private readonly markdown: boolean) {}

  /** Whether the next line belongs to a block of code, maths or the like. */
  get inRawBlock(): boolean {
    return this.closes !== undefined;
  }

  /** `ahead` holds the next `LOOKAHEAD` lines, or as many as there are. */
  scan(line: string, ahead: string[]): ScannedLine {
    const prefix = linePrefix(line);
    const body = line.slice(prefix.length).trimEnd().replace(/\\$/, "");
    const [next = "", afterNext = ""] = ahead.map((one) => one.trim());
    const broken = HARD_BREAK.test(line) && next !== "";
    const framed = this.isFrame(prefix, body, next || afterNext);
    const address = (broken || this.afterHardBreak) && !SENTENCE_END.test(body);
    const isTerm = /^: /.test(next || afterNext) && !prefix.includes(":");
    const isHeading = prefix.includes("#") || (UNDERLINE.test(next) && !framed);
    const fixed = framed || address || isTerm || isHeading;
    const kind = this.isLayout(prefix, body, next) ? "layout" : fixed ? "fixed" : "prose";
    const follows = this.open && kind === "prose" && /^[\s>]*$/.test(prefix);
    this.open = kind === "prose" && !broken;
    this.afterHardBreak = broken && body !== "";
    this.first = false;
    return { kind, start: prefix.length, end: prefix.length + body.length, follows };
  }

  private isLayout(prefix: string, body: string, next: string): boolean {
    if (this.closes) {
      if (this.closes(body)) this.closes = undefined;
      return true;
    }
    if (body === "" || this.opensRawBlock(body, next)) return true;
    const indented = !this.markdown && !this.open && /^( {4}|\t)\s*$/.test(prefix);
    return (indented && /[;={}()]/.test(body)) || MARKERS.some((marker) => marker.test(body));
  }

  /** Whether a raw block starts here. It sets `closes`, unless the block also ends here. */
  private opensRawBlock(body: string, next: string): boolean {
    const fence = FENCE.exec(body)?.[0];
    const frontMatter = this.first && FRONT_MATTER.test(body) && KEY.test(next);
    const [opening, closing] = RAW_BLOCKS.find(([start]) => start.test(body)) ?? [];
    if (fence) this.closes = (last) => last.startsWith(fence) && /^[`~]+$/.test(last);
    else if (frontMatter) this.closes = (last) => last === body || last === "...";
    else if (TABLE_RULE.test(next) && body.includes("|")) this.closes = (last) => last === "";
    else if (MODULE_STATEMENT.test(body)) {
      const nesting = (code: string): number =>
        occurrencesOf(/[{([]/g, code) - occurrencesOf(/[})\]]/g, code);
      let depth = nesting(body);
      this.closes = (last) => {
        depth += nesting(last);
        return last === "" && depth <= 0;
      };
    } else if (!opening || !closing) return false;
    else if (closing === BLANK || !closing.test(body.replace(opening, "")))
      this.closes = (last) => closing.test(last);
    return true;
  }

  /** Whether a line is a letter's header, greeting, quotation, sign-off or signature. */
  private isFrame(prefix: string, body: string, next: string): boolean {
    if (this.closes) return false;
    const isSentence = SENTENCE_END.test(body) && !FEW_WORDS.test(body);
    if (this.frame === "signature" && body === "") this.frame = "after-signature";
    if (this.frame === "after-signature" && isSentence) this.frame = undefined;
    const namesSender = FEW_WORDS.test(next) && /^[-–\p{Lu}{]/u.test(next) && !/[.?!]$/.test(next);
    const signsOff = SIGN_OFF.test(body) && (body.endsWith(",") || namesSender);
    if (!this.frame && prefix === "" && (signsOff || body === "--")) this.frame = "signature";
    if (FORWARDED.test(body)) this.frame = "forwarded";
    const greets = GREETING.test(body) && /^[^,.?!]*(?:\. [^,.?!]*)*[,:]$/.test(body.slice(0, 80));
    const addresses =
      GREETING.test(body) && FEW_WORDS.test(body) && /^\S+ \p{Lu}[^?]*$/u.test(body);
    const isFormula = greets || (addresses && next !== "") || MAIL_HEADER.test(body);
    const quoted = !this.markdown && prefix.includes(">");
    return this.frame !== undefined || isFormula || quoted;
  }
}
