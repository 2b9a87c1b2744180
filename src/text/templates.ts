// Template syntax that encloses text: ICU plurals and selects, paired block tags, and elements.
import { isPluralElement, isSelectElement, parse } from "@formatjs/icu-messageformat-parser";

export type Range = { start: number; end: number };

export interface Enclosure extends Range {
  /** The stretches of prose between its tags. It has none if it holds code or cannot be parsed. */
  bodies: Range[];
}

/** Deeper ones are not looked into. */
const DEEPEST_NESTING = 20;

const ICU_OPENING = String.raw`\{\s{0,9}\w{1,60}\s{0,9},\s{0,9}(?:plural|select|selectordinal)\s{0,9},`;
/** Jinja and Liquid; ERB and EJS; Handlebars, Go and Hugo; HTML and JSX. */
export const STATEMENT_TAG = String.raw`\{%[^%\n]{1,300}%\}|<%(?![=-])(?:[^%\n]|%(?!>)){1,300}%>`;
const TAG = new RegExp(
  String.raw`(?<icu>${ICU_OPENING})|${STATEMENT_TAG}|\{\{[^{}\n]{1,200}\}\}|</?[\w:.-]{1,40}(?:\s[^<>]{0,300})?>`,
  "g",
);

type Role = "open" | "middle" | "close";

/** What a tag does. An opening and a closing tag pair up by the captured name, if any, and syntax. */
const ROLES: [syntax: string, Role, RegExp][] = [
  ["{%", "close", /^\{%[-+]?\s*end(\w+)/],
  ["{%", "middle", /^\{%[-+]?\s*(?:else|elif|elsif|elseif|when|empty|plural|pluralize)\b/],
  ["{%", "open", /^\{%[-+]?\s*(\w+)/],
  ["<%", "middle", /^<%\s*(?:\}\s*)?(?:else|elsif|when)\b/],
  ["<%", "close", /^<%\s*(?:end\b|\})/],
  ["<%", "open", /^<%\s*(?:if|unless|for|while|case)\b|(?:\bdo(?: \|[^|]*\|)?|\{) ?-?%>$/],
  ["{{", "middle", /^\{\{[~-]?\s*(?:else\b|\^\s*~?\}\})/],
  ["{{", "close", /^\{\{[~<%]?\s*\/([\w.@-]+)|^\{\{-?\s*end\s*-?\}\}/],
  ["{{", "open", /^\{\{(?:~?\s*[#^][*>]?|[<%])\s*([\w.@-]+)|^\{\{-?\s*(?:if|range|with|define) /],
  ["<", "close", /^<\/([\w:.-]+)/],
  ["<", "open", /^<([\w:.-]+)(?![^>]*\/>)/],
];
const HOLDS_NO_PROSE = /^(?:\{[{%](?:raw|verbatim|comment|highlight|code\w*|math)|<(?!%).*)$/;
const PROSE_ELEMENT = /^<(?:html|body|main|article|section|aside|div|p|span|ul|ol|li|dd|td)$/i;

interface Tag extends Range {
  role: Role;
  syntax: string;
  name: string;
}

function tagOf({ 0: text, index }: RegExpExecArray): Tag | undefined {
  for (const [syntax, role, pattern] of ROLES) {
    const match = text.startsWith(syntax) && pattern.exec(text);
    if (match)
      return {
        start: index,
        end: index + text.length,
        role,
        syntax,
        name: syntax + (match[1] ?? ""),
      };
  }
  return undefined;
}

function enclosureOf(tags: Tag[]): Enclosure {
  const [{ start, name }] = tags;
  const holdsProse = PROSE_ELEMENT.test(name) || !HOLDS_NO_PROSE.test(name);
  const bodies = tags.slice(1).map((tag, at) => ({ start: tags[at].end, end: tag.start }));
  return { start, end: tags[tags.length - 1].end, bodies: holdsProse ? bodies : [] };
}

/** The plural or select that opens at `start`. One that is never closed runs to the text's end. */
function icuArgument(text: string, start: number): Enclosure {
  let [end, depth, deepest] = [start, 0, 0];
  do {
    depth += Number(text[end] === "{") - Number(text[end] === "}");
    deepest = Math.max(deepest, depth);
  } while (++end < text.length && depth > 0);
  const opaque = { start, end, bodies: [] };
  if (deepest > DEEPEST_NESTING) return opaque;
  try {
    const options = { captureLocation: true, ignoreTag: true, requiresOtherClause: false };
    const [element] = parse(text.slice(start, end), options);
    if (!isPluralElement(element) && !isSelectElement(element)) return opaque;
    const bodies = Object.values(element.options).flatMap(({ location }) =>
      location
        ? { start: start + location.start.offset + 1, end: start + location.end.offset - 1 }
        : [],
    );
    return { start, end, bodies: bodies.sort((a, b) => a.start - b.start) };
  } catch {
    return opaque;
  }
}

/** A text's enclosures, each before those that it holds. A tag without a partner is in none. */
export function enclosuresIn(text: string): Enclosure[] {
  const found: Enclosure[] = [];
  const open: Tag[][] = [];
  let opaqueUntil = 0;
  for (const match of text.matchAll(TAG)) {
    if (match.index < opaqueUntil) continue;
    if (match.groups?.icu) {
      const argument = icuArgument(text, match.index);
      if (argument.bodies.length === 0) opaqueUntil = argument.end;
      found.push(argument);
      continue;
    }
    const tag = tagOf(match);
    if (tag?.role === "open" && open.push([tag]) > DEEPEST_NESTING) open.shift();
    if (!tag || tag.role === "open") continue;
    const partner = open.findLastIndex(([{ syntax, name }]) =>
      tag.role === "middle"
        ? syntax === tag.syntax && !/^\{%(?:set|assign|include)$/.test(name)
        : name === tag.name,
    );
    if (partner < 0) continue;
    open[partner].push(tag);
    if (tag.role === "close") found.push(enclosureOf(open.splice(partner)[0]));
  }
  return found.sort((a, b) => a.start - b.start || b.end - a.end);
}

const BLANK_LINE = /\n[ \t\r]*\n/;
const ENDS_SENTENCE = /[.!?:]["”’)]?$/;
const CONTEXT = 80;

/** Whether its bodies are whole sentences or messages, and not pieces of a sentence around it. */
function standsAlone(text: string, { start, end, bodies }: Enclosure, within: Range): boolean {
  const before = text.slice(Math.max(within.start, start - CONTEXT), start);
  const after = text.slice(end, Math.min(within.end, end + CONTEXT));
  const messages = bodies.map((body) => text.slice(body.start, body.end).trim()).filter(Boolean);
  const capitalised = messages.every((message) => !/^\p{Ll}/u.test(message));
  const opens =
    /^\s*$|\n[ \t\r]*\n[ \t]*$/.test(before) ||
    (capitalised && /(?:\n|[.!?]|%[}>]|<\/?\w+>)\s*$/.test(before));
  const closes =
    /^\s*$|^[ \t\r]*\n[ \t\r]*\n|^\s*(?:<\/?[\w%]|\{%)/.test(after) ||
    (messages.length > 0 && messages.every((message) => ENDS_SENTENCE.test(message)));
  return opens && closes;
}

/**
 * The text as sentence splitting should see it, at the same offsets. The tags of an enclosure
 * that stands alone become line breaks, and one that is part of a sentence loses its own.
 */
export function withTagsAsBreaks(text: string): string {
  const characters = text.split("");
  const bodiesAround: Range[] = [{ start: 0, end: text.length }];
  let settled = 0;
  for (const enclosure of enclosuresIn(text)) {
    const { start, end, bodies } = enclosure;
    while (bodiesAround[bodiesAround.length - 1].end <= start) bodiesAround.pop();
    const within = bodiesAround[bodiesAround.length - 1];
    if (start < settled || start < within.start || end > within.end) continue;
    if (standsAlone(text, enclosure, within) || BLANK_LINE.test(text.slice(start, end))) {
      const edges = [start, ...bodies.flatMap((body) => [body.start, body.end]), end];
      for (let at = 0; at < edges.length; at += 2) characters.fill("\n", edges[at], edges[at + 1]);
      bodiesAround.push(...bodies.toReversed());
      if (bodies.length === 0) settled = end;
    } else {
      for (let at = start; at < end; at++) if (/[\r\n]/.test(text[at])) characters[at] = " ";
      settled = end;
    }
  }
  return characters.join("");
}
