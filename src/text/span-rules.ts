// The patterns of text that must come through a rewording byte for byte.
import { STATEMENT_TAG } from "./templates.js";

/** `markup` must also keep its order. A `name` is a word; the other kinds are not language. */
export type SpanKind = "markup" | "literal" | "name";

const WORD_CHARACTER = String.raw`[\p{L}\p{N}\p{M}_]`;
const MONTH =
  "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|" +
  "Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)";
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const UNIT =
  String.raw`(?:%|°[CF]?|[€£$]|(?:[ap]\.m\.|[ap]m|[AP]M|` +
  String.raw`percent|million|billion|thousand|[kKMGT]B|[kmc]m|[km]g|ml|mph)(?!\p{L}))`;
const EMPHASIS =
  String.raw`(?<!\w)(?<stress>\*{1,3}|_{1,3}|~~)` +
  String.raw`[^\s*_~](?:[^*_~\n]{0,200}[^\s*_~])?\k<stress>(?!\w)`;
const PRINTF_CONVERSION = String.raw`[-+0#]{0,2}\d{0,3}(?:\.[\d*]{1,2})?(?:hh?|ll?|[zjtL])?`;
/** Filled in by position, so they must keep their order. */
const UNNUMBERED_ARGUMENT =
  String.raw`(?<![\d%])%${PRINTF_CONVERSION}[sdiufFeEgGxXocpqvr@](?!\w{1,50}%(?!\w))|` +
  String.raw`\{(?:[:!][^{}\s]{1,20})?\}`;
const PLACEHOLDER_OR_ENTITY =
  String.raw`(?<!\w)%(?:\(\w{1,50}\)|\d{1,2}\$|<\w{1,50}>)${PRINTF_CONVERSION}[a-zA-Z@]|%\w{1,50}%|%%|` +
  String.raw`<%[=-](?:[^%\n]|%(?!>)){1,300}%>|\$t\((?:[^()\n]|\([^()\n]{0,100}\)){1,200}\)|` +
  String.raw`\$\w{1,50}\$|@(?:\.\w{1,20})?:[\w.]{0,100}\w|(?<!\S)#(?![\w#{])|` +
  String.raw`&#?\w{1,10};|(?<!\w):[a-z_+-]{2,40}:`;
/** Between the forms of a message, in vue-i18n and Polyglot. */
const PLURAL_SEPARATOR = String.raw`(?<!\S)\|{1,4}(?!\S)`;
const BRACED = String.raw`[$#%]?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}\}){0,200}\}){1,200}\}`;
/** A footnote's mark belongs to the word before it. */
const FOOTNOTE = String.raw`(?<![\p{L}\p{N}])[\p{L}\p{N}]{0,40}[,;]?(?:\[\^[^\]\s]{1,50}\]){1,20}`;
const TEX_MATHS =
  String.raw`\$\$[^$]{1,500}\$\$|\\\([^\n]{1,300}?\\\)|` +
  String.raw`(?<![\w$])\$(?![\s{]|[\d.,]{1,20}[\s-])[^$\n]{1,300}(?<!\s)\$(?![\w{])`;
const ESCAPED = String.raw`(?<![\p{L}\p{N}])[\p{L}\p{N}]{0,40}(?:\\[!-/:-@\[-\x60\{-~]|'')[\p{L}\p{N}]{0,40}`;
const TERM =
  String.raw`(?:\p{L}{1,4}\([^()\n]{1,30}\)|` +
  String.raw`\p{Sc}?\d{1,20}(?:[.,]\d{1,20}){0,4}\p{L}{0,2}|\p{L})(?![\p{L}\p{N}'’])`;
const OPERAND = `[(|]{0,5}[-−√]?${TERM}[²³%]?[)|]{0,5}`;
const RELATION = "[=!<>]=|[=<>≤≥≠≈±×÷^+*]";
const FORMULA =
  String.raw`(?<![\p{L}\p{N}'’.,:/-])(?:${OPERAND}|\w{1,40}(?= (?:${RELATION}) ))` +
  String.raw`(?:(?: ?(?:${RELATION}|−) ?| [-–/] |(?<=\))(?=\())${OPERAND}(?:[-/]${OPERAND}){0,9}|` +
  String.raw` (?:[=!<>]=|[=≤≥≠≈×÷*]) \w{1,40}){1,40}`;
const SIGNED_NUMBER = String.raw`(?<![\p{L}\p{N}])(?:[<>]=?|[≤≥±≈]|\+/-) ?\p{Sc}?\d[\d.,]{0,30}(?<=\d)%?|\b\d{1,9}\+`;
const KEY_COMBINATION = String.raw`\b(?:Ctrl|Control|Cmd|Command|Alt|Option|Shift|Win)(?: ?[+-] ?\w{1,10}){1,3}`;
export const TITLE =
  "Mr|Mrs|Ms|Mx|Messrs|Dr|Prof|Rev|Fr|Hon|Sen|Rep|Gov|Pres|Gen|Adm|Brig|Col|Maj|Capt|Cmdr|Lt|" +
  "Sgt|Cpl|Pvt|Det|Insp|Supt|Mt";
/** With a dot. They may end a sentence. */
export const ABBREVIATION =
  "etc|et al|Inc|Ltd|Co|Corp|Bros|Jr|Sr|St|Ave|Rd|Blvd|[Dd]ept|[Aa]pprox|[Ee]st|incl|excl|vs|cf|" +
  "Jan|Feb|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|Tues?|Thu|Thurs|Fri|hrs?|oz|lbs?|tbsp|tsp|ft";
const NUMBERED_REFERENCE = String.raw`\b(?:Nos?|no|Figs?|Eq|Sec|Ch|Vol|Art|Ref|Tel|ext|para|pp?)\. ?\d[\w.-]{0,20}(?<=\w)`;
const TITLED_NAME =
  String.raw`(?<![\p{L}.])(?:(?:${TITLE}|St)\. ){1,3}(?:\p{Lu}\. ?){0,3}\p{Lu}[\p{L}\p{M}]{1,40}|` +
  String.raw`(?<![\p{L}.])(?:\p{Lu}\. ){2,3}\p{Lu}[\p{L}\p{M}]{1,40}|(?<=\p{Ll} )\p{Lu}\.(?= \p{Lu})`;
const QUOTATION =
  String.raw`"[^"\n]{1,300}"|“[^”\n]{1,300}”|«[^»\n]{1,300}»|` +
  String.raw`(?<![\p{L}\p{N}])['‘]\S(?:[^'‘’\n]|['’](?=\p{L})){0,100}['’](?!\p{L})`;
const LINK = String.raw`(?<![\w+.-])(?:[a-z][\w+.-]{0,20}://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’]`;
const DATE =
  String.raw`\b(?:${DAY} (?:of )?${MONTH}(?:,? \d{4})?|` +
  String.raw`${MONTH}\.? ${DAY}(?:, \d{4})?|${MONTH} \d{4})\b`;
const PHONE_NUMBER =
  String.raw`(?<![\w(])(?:\+\d{1,3}[ -]?)?(?:\(\d{1,4}\)[ -]?)?` +
  String.raw`\d{2,4}(?:[ -]\d{2,6}){1,4}\b(?![.,:-]?\w)`;
/** Anything joined that holds a digit, an underscore, or a dot, slash or @ between letters. */
const IDENTIFIER_OR_NUMBER =
  String.raw`(?<!${WORD_CHARACTER})(?=[\p{L}\p{M}+-]{0,60}` +
  String.raw`(?:[\p{N}_]|[@/\\]\p{L}|\.\p{L}{2})|[-+−~#\p{Sc}.]{1,2}\p{N})` +
  String.raw`[-+−~#]?\p{Sc}?\.?${WORD_CHARACTER}+` +
  String.raw`(?:[-+.,:@/\\](?:(?<!,)|(?=\d))${WORD_CHARACTER}+)*(?:\(\))?`;
const HANDLE_FLAG_PATH_OR_CALL =
  String.raw`(?<![^\s(])(?:[@#$]|--?|~?/|\.{1,2}/?)\p{L}(?:[\w./-]*\w)?|` +
  String.raw`\b\w{1,60}(?:\(\)|\+\+|#)`;
const EMOJI_OR_PRIVATE_USE =
  String.raw`(?:\p{Regional_Indicator}|\p{Extended_Pictographic}` +
  String.raw`[\p{Emoji_Modifier}\uFE0F\u200D\u{E0020}-\u{E007F}]*)+|\p{Co}+`;

// Every repeat is bounded or tied to the start of a word, so that no text takes quadratic time.
// An earlier rule wins where two match at the same offset.
export const RULES: [SpanKind, string][] = [
  ["literal", "``[^\\n]{1,300}?``|`[^`\\n]{1,300}`"],
  ["literal", FOOTNOTE],
  ["literal", String.raw`!?\[[^\[\]\n]{0,200}\](?:\([^()\n]{0,500}\)|\[[^\[\]\n]{0,50}\])`],
  ["markup", String.raw`${STATEMENT_TAG}|\{\{[~-]?\s?(?:[#^/]|else\b)[^{}]{0,200}\}\}`],
  ["literal", PLACEHOLDER_OR_ENTITY],
  ["markup", String.raw`<(?:[/!]?[A-Za-z-][^<>\n]{0,300}|/?\d{1,2}/?)>|${UNNUMBERED_ARGUMENT}`],
  ["markup", PLURAL_SEPARATOR],
  ["literal", EMPHASIS],
  ["literal", String.raw`${BRACED}|\[\[?[^\[\]\n]{1,60}\]\]?`],
  ["literal", `${TEX_MATHS}|${ESCAPED}`],
  ["literal", QUOTATION],
  ["literal", String.raw`(?<![\w+.%-])[\w+.%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}`],
  ["literal", LINK],
  ["literal", DATE],
  ["literal", `${FORMULA}|${KEY_COMBINATION}`],
  ["literal", PHONE_NUMBER],
  ["literal", `${SIGNED_NUMBER}|${NUMBERED_REFERENCE}`],
  ["literal", String.raw`(?<!${WORD_CHARACTER})[-+−~#]?\p{Sc}?\d[\d.,:]{0,30}(?<=\d) ?${UNIT}`],
  ["literal", String.raw`\b\w{1,60}\([^()\s]{1,30}\)`],
  ["literal", IDENTIFIER_OR_NUMBER],
  ["literal", HANDLE_FLAG_PATH_OR_CALL],
  ["name", String.raw`(?<!${WORD_CHARACTER})(?:\p{L}\.){2,6}`],
  ["name", String.raw`${TITLED_NAME}|(?<![\p{L}.])(?:${TITLE}|${ABBREVIATION})\.`],
  ["literal", EMOJI_OR_PRIVATE_USE],
];

const PLACEHOLDER = new RegExp(
  [STATEMENT_TAG, PLACEHOLDER_OR_ENTITY, UNNUMBERED_ARGUMENT, BRACED].join("|"),
  "gu",
);

/** What a program fills in. Of an ICU plural or select only the argument is given. */
export function placeholdersIn(text: string): string[] {
  return (text.match(PLACEHOLDER) ?? []).map((one) =>
    one.replace(/^(\{\s*\w+)\s*,\s*(?:plural|select).*/s, "$1}"),
  );
}

const ENDS_LABEL =
  "and|or|but|then|to|from|if|when|unless|until|before|after|so|the|a|an|your|my|this|that|it|" +
  "is|are|at|under|below|above|button|menu|tab|link|option|first|again|twice|once|instead";
const LABEL_WORD = String.raw` (?!(?:${ENDS_LABEL})\b|\w+ (?:the|a|an|your|my|this)\b)[\p{L}&]{1,30}`;
const LABEL = String.raw`\p{Lu}\p{L}{0,30}(?:${LABEL_WORD}){0,3}(?!\p{L})`;
const OPERATES =
  "[Cc]lick|[Tt]ap|[Pp]ress|[Ss]elect|[Cc]hoose|[Hh]it|[Uu]n(?:check|tick)|[Tt]oggle";
const CONTROL = "button|menu|tab|link|option|field|box|checkbox|icon|switch|setting|screen|page";

/** The names of buttons and menus. They are told by their context, which a rewording may change. */
export const INTERFACE_LABEL = new RegExp(
  [
    `(?<= )${LABEL}(?: ?(?:[>›»→▸]|->) ?${LABEL}){1,8}`,
    String.raw`(?<=\b[Tt]he )\p{Lu}\p{L}{0,30}(?: [\p{L}&]{1,30}){1,3}?(?= (?:${CONTROL})\b)`,
    String.raw`(?<=\b(?:${OPERATES})(?:s|es|ing)?(?: on)? )${LABEL}`,
  ].join("|"),
  "gu",
);
