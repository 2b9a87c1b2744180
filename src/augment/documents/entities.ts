// Entities that a row locates by offsets. An addition keeps their values, and gets its own offsets.
import type { Notice } from "../../paraphrase/result.js";
import type { Range } from "../../text/templates.js";
import { plainForm } from "../../text/words.js";
import type { Edit, Field, OffsetPair } from "./offset-fields.js";

/** What offsets may count: UTF-16 code units, code points, bytes of UTF-8, or words. */
type Unit = "utf16" | "codePoint" | "byte" | "word";

/** A way to write offsets: what is added to a start counted from 0, and to an exclusive end. */
interface Convention {
  unit: Unit;
  shifts: [start: number, end: number];
}

const SHIFTS: Convention["shifts"][] = [
  [0, 0],
  [0, -1],
  [1, 0],
  [1, 1],
];
const UNITS: Unit[][] = [["utf16", "codePoint", "byte"], ["word"]];
/** In order of preference. Within a tier, only a text with wide characters tells them apart. */
const TIERS: Convention[][] = UNITS.flatMap((units) =>
  SHIFTS.map((shifts) => units.map((unit) => ({ unit, shifts }))),
);

const notice = (message: string): Notice => ({ reason: "offsets", message });
const UNREADABLE = notice("its row has offsets that do not clearly point at words of its text");
const REPEATED = notice("its row has an entity whose value stands twice in its text");
const TOKENISED = notice("its row also lists its words one by one, which would be stale");
const LOST = notice("it does not hold each entity of its row once, at a clear offset");

/** The range in the text of each unit. */
function unitsOf(text: string, unit: Unit): Range[] {
  const pattern = { utf16: /./gs, codePoint: /./gsu, byte: /./gsu, word: /\S+/g }[unit];
  return [...text.matchAll(pattern)].flatMap(({ 0: piece, index }) => {
    const range = { start: index, end: index + piece.length };
    return unit === "byte" ? Array(Buffer.byteLength(piece)).fill(range) : range;
  });
}

const SPACED_LETTER = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])\p{L}/u;

function isWholeWords(text: string, { start, end }: Range): boolean {
  const splits = (at: number): boolean =>
    [SPACED_LETTER, /\p{N}/u].some(
      (kind) => kind.test(text[at - 1] ?? "") && kind.test(text[at] ?? ""),
    );
  return !splits(start) && !splits(end) && !/^\s|\s$/.test(text.slice(start, end));
}

function placesOf(text: string, value: string): Range[] {
  const places: Range[] = [];
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1))
    places.push({ start: at, end: at + value.length });
  return places.length > 1 ? places.filter((place) => isWholeWords(text, place)) : places;
}

/** A pair's offsets for a range, or undefined if the range cuts a unit. */
function offsetsOf(
  text: string,
  { start, end }: Range,
  { unit, shifts }: Convention,
): number[] | undefined {
  const units = unitsOf(text, unit);
  const first = units.findIndex((one) => one.start === start);
  const last = units.findLastIndex((one) => one.end === end);
  return first < 0 || last < 0 ? undefined : [first + shifts[0], last + 1 + shifts[1]];
}

interface Entity {
  pair: OffsetPair;
  value: string;
  /** Those that the source row fits. An addition's offsets must be the same in all of them. */
  conventions: Convention[];
  /** Whether a field of the row spells the value out. */
  confirmed: boolean;
}

/** What a pair points at. A reading that a field confirms beats one that merely fits the words. */
function entityOf(text: string, pair: OffsetPair): Entity | undefined {
  const valueIn = ({ unit, shifts }: Convention, confirmed: boolean): string | undefined => {
    const units = unitsOf(text, unit);
    const [first, last] = [Number(pair.start.value) - shifts[0], pair.limit - shifts[1] - 1];
    if (first > last || !units[first] || !units[last]) return undefined;
    const range = { start: units[first].start, end: units[last].end };
    const value = text.slice(range.start, range.end);
    const spelled = pair.siblings.some((one) => one.toLowerCase() === value.toLowerCase());
    return (confirmed ? spelled : isWholeWords(text, range)) ? value : undefined;
  };
  // A value that the text holds elsewhere shows that the row's own offsets are wrong.
  const misplaced = pair.siblings.some(
    (one) => one.length > 2 && one !== text && placesOf(text, one).length > 0,
  );
  for (const confirmed of misplaced ? [true] : [true, false]) {
    for (const tier of TIERS) {
      const conventions = tier.filter((convention) => valueIn(convention, confirmed));
      const values = new Set(conventions.map((convention) => valueIn(convention, confirmed) ?? ""));
      if (values.size > 1) return undefined;
      for (const value of values) return { pair, value, conventions, confirmed };
    }
  }
  return undefined;
}

export class Entities {
  /** Why the row can have no additions, if it cannot. */
  readonly fault: Notice | undefined;
  private readonly entities: Entity[] = [];

  private constructor(text: string, pairs: OffsetPair[], tokenised: boolean) {
    for (const pair of pairs) {
      const entity = entityOf(text, pair);
      if (entity && (entity.confirmed || pair.named)) this.entities.push(entity);
      else if (entity || pair.named) this.fault = UNREADABLE;
    }
    if (this.values.some((value) => placesOf(text, value).length !== 1)) this.fault = REPEATED;
    if (tokenised) this.fault = TOKENISED;
  }

  /** Undefined if nothing else in the row depends on the words of its text. */
  static of(text: string, pairs: OffsetPair[], wordLists: string[][]): Entities | undefined {
    const tokenised = wordLists.some(
      (words) => words.length > 1 && plainForm(words.join("")) === plainForm(text),
    );
    const used = pairs.filter(({ start, limit }) => limit > 0 || start.value !== 0);
    const found = new Entities(text, used, tokenised);
    return found.fault || found.entities.length > 0 ? found : undefined;
  }

  get values(): string[] {
    return this.entities.map(({ value }) => value);
  }

  /** Why a paraphrase cannot be added to the row, if it cannot. */
  faultIn(paraphrase: string): Notice | undefined {
    // A spreadsheet's formula gets an apostrophe before it, which would shift every offset.
    const sound =
      !/^[=+@-]/.test(paraphrase) && this.entities.every((one) => this.locate(one, paraphrase));
    return this.fault ?? (sound ? undefined : LOST);
  }

  /** The new offsets for a paraphrase that has no fault. */
  editsFor(paraphrase: string): (Edit & Pick<Field, "cell">)[] {
    return this.entities.flatMap((entity) => {
      const offsets = this.locate(entity, paraphrase) ?? [];
      return [entity.pair.start, entity.pair.end].flatMap((field, side) =>
        field ? { ...field, content: String(offsets[side]) } : [],
      );
    });
  }

  private locate({ value, conventions }: Entity, paraphrase: string): number[] | undefined {
    const [place, other] = placesOf(paraphrase, value);
    if (!place || other) return undefined;
    const readings = conventions.map((convention) => offsetsOf(paraphrase, place, convention));
    return new Set(readings.map(String)).size === 1 ? readings[0] : undefined;
  }
}
