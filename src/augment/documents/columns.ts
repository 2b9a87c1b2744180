import { InputError } from "../../errors.js";
import { NoExamples, type ReadOptions } from "./document.js";

export const ORIGIN_COLUMN = "paraphrase_of";

const NAMES_LISTED = 60;
const TEXT_NOUNS =
  "text|sentence|utterance|quer(y|ie)|question|(training)?phrase|prompt|example|message|input";
const TEXT_NAME = new RegExp(`^(${TEXT_NOUNS})s?$`);
const LABEL_NAMES = ["intent", "intentname", "label", "labeltext", "category", "class", "tag"];

/** Column indices, and the intents that were asked for. */
export interface Columns {
  text: number;
  label: number | undefined;
  origin: number | undefined;
  intents: string[];
}

function simplified(name: string): string {
  return name
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s_-]/g, "");
}

/** Indices of exact matches, or else of matches ignoring case, spaces, "-" and "_". */
export function placesOf(names: string[], wanted: string): number[] {
  const exact = [...names.keys()].filter((index) => names[index] === wanted);
  return exact.length > 0
    ? exact
    : [...names.keys()].filter((index) => simplified(names[index]) === simplified(wanted));
}

/** Indices of the columns that might hold the text. */
export function textPlaces(names: string[], column: string | undefined): number[] {
  if (column !== undefined) return placesOf(names, column);
  return [...names.keys()].filter((index) => TEXT_NAME.test(simplified(names[index])));
}

export function chooseColumns(
  path: string,
  names: string[],
  { column, label: asked = [] }: ReadOptions,
): Columns {
  const quoted = names.slice(0, NAMES_LISTED).map((name) => JSON.stringify(name));
  const listed = quoted.join(", ") + (names.length > NAMES_LISTED ? ", …" : "");
  const [text, second] = textPlaces(names, column);
  const Fault = text === undefined ? NoExamples : InputError;
  const fault = (cause: string): InputError =>
    new Fault(`${path}: ${cause}. Its columns are: ${listed}.`);
  if (column === undefined && (text === undefined || second !== undefined))
    throw fault("it is not clear which column holds the text; name it with --column");
  if (text === undefined) throw fault(`there is no column "${column}"`);
  if (second !== undefined) throw fault(`two columns are named "${column}"`);

  const others = (name: string): number[] =>
    placesOf(names, name).filter((index) => index !== text);
  const named = asked.find((name) => others(name).length > 0);
  const labelName = named ?? LABEL_NAMES.find((name) => others(name).length > 0);
  const [label, duplicate] = labelName === undefined ? [] : others(labelName);
  if (duplicate !== undefined) throw fault(`two columns are named "${labelName}"`);
  if (label === undefined && asked.length > 0)
    throw fault(`there is no column "${asked[0]}", and none of labels`);
  return {
    text,
    label,
    origin: others(ORIGIN_COLUMN)[0],
    intents: asked.filter((name) => name !== named),
  };
}
