import { stemmer } from "stemmer";
import { FUNCTION_WORDS, wordSet } from "../../text/english.js";
import { plainWords } from "../../text/words.js";

/** Words that give a role to what follows them. */
const ROLE_MARKS = new Map(
  Object.entries({
    from: "from",
    to: "to",
    into: "to",
    by: "by",
    than: "than",
    for: "for",
    with: "with",
    before: "before",
    after: "after",
  }),
);
const DETERMINERS = wordSet("a an the my your his her our their this that");
const PARTIES = new Map(
  Object.entries({
    i: "I",
    me: "I",
    you: "you",
    he: "he",
    him: "he",
    she: "she",
    we: "we",
    us: "we",
    they: "they",
    them: "they",
  }),
);

interface Mention {
  place: number;
  /** The word that marks its role, or "" for a plain subject or object. */
  mark: string;
}

/** The things that a text mentions exactly once. */
function mentions(text: string): Map<string, Mention> {
  const found = new Map<string, Mention | undefined>();
  let mark = "";
  for (const [place, word] of plainWords(text).entries()) {
    if (DETERMINERS.has(word)) continue;
    const thing =
      PARTIES.get(word) ??
      (FUNCTION_WORDS.has(word) || ROLE_MARKS.has(word) ? undefined : stemmer(word));
    if (thing) found.set(thing, found.has(thing) ? undefined : { place, mark });
    // The doer of a passive may take several words, as in "by two boys".
    mark = ROLE_MARKS.get(word) ?? (mark === "by" && thing ? mark : "");
  }
  return new Map([...found].filter((entry): entry is [string, Mention] => entry[1] !== undefined));
}

/** Whether two things have changed roles: "from" for "to", or the doer for the one done to. */
export function altersRoles(source: string, candidate: string): boolean {
  const after = mentions(candidate);
  const shared = [...mentions(source)].flatMap(([thing, was]) => {
    const is = after.get(thing);
    return is ? [{ was, is }] : [];
  });
  if (shared.some(({ was, is }) => ["from to", "to from"].includes(`${was.mark} ${is.mark}`)))
    return true;

  return shared.some((first, index) =>
    shared.slice(index + 1).some((second, gap) => {
      const exchanged = first.is.mark === second.was.mark && second.is.mark === first.was.mark;
      if (first.was.mark !== second.was.mark && exchanged) return true;
      // Without marks, the roles are told by the sides of something between them, such as their verb.
      const between = shared.slice(index + 1, index + 1 + gap);
      const around = (left: Mention, right: Mention): boolean =>
        between.some(({ is }) => left.place < is.place && is.place < right.place);
      if (first.was.mark !== "" || first.is.mark !== "") return false;
      if (exchanged && second.was.mark === "") return around(second.is, first.is);
      // "A saw B" is not "A was seen by B".
      return (
        ["by", ""].includes(second.is.mark) &&
        ["by", ""].includes(second.was.mark) &&
        second.is.mark !== second.was.mark &&
        around(first.is, second.is)
      );
    }),
  );
}

const PASSIVE_AUXILIARIES = wordSet(
  "am is are was were be been being im isnt arent wasnt werent get gets got getting",
);
/** How many words may stand between an auxiliary and its participle, as in "are all the cards supported". */
const AUXILIARY_REACH = 4;

interface Use {
  word: string;
  /** The thing named last before it. */
  subject: string;
  afterAuxiliary: boolean;
}

function usesIn(text: string): Use[] {
  const words = plainWords(text);
  let subject = "";
  return words.flatMap((word, place) => {
    const before = words.slice(Math.max(0, place - AUXILIARY_REACH - 1), place);
    const use = {
      word,
      subject,
      afterAuxiliary: before.some((other) => PASSIVE_AUXILIARIES.has(other)),
    };
    const content = !FUNCTION_WORDS.has(word) && !PASSIVE_AUXILIARIES.has(word);
    subject = PARTIES.get(word) ?? (content ? stemmer(word) : subject);
    return content ? [use] : [];
  });
}

/** Whether the one done to has become the doer: "I was charged" is not "I charged". */
export function altersVoice(source: string, candidate: string): boolean {
  const passives = usesIn(source).filter(
    ({ word, subject, afterAuxiliary }) => afterAuxiliary && subject && /...ed$/.test(word),
  );
  const actives = usesIn(candidate).filter(
    ({ word, afterAuxiliary }) => !afterAuxiliary && !word.endsWith("ing"),
  );
  return passives.some((was) =>
    actives.some((is) => is.subject === was.subject && stemmer(is.word) === stemmer(was.word)),
  );
}
