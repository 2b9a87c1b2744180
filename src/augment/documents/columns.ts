import { InputError } from "../../errors.js";
import type { ReadOptions } from "./document.js";

export const ORIGIN_COLUMN = "paraphrase_of";

const TEXT_NAME =
  /^(text|sentence|utterance|quer(y|ie)|question|(training)?phrase|prompt|example|message|input)s?$/;
const LABEL_NAMES = ["intent", "intentname", "label", "labeltext", "category", "class", "tag"];

/** The places of the columns that matter, and the intents that were asked for. */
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

/** An exact name wins over those that differ from it only in case, spaces, hyphens and underscores. */
export function placesOf(names: string[], wanted: string): number[] {
  const exact = [...names.keys()].filter((place) => names[place] === wanted);
  return exact.length > 0
    ? exact
    : [...names.keys()].filter((place) => simplified(names[place]) === simplified(wanted));
}

/** The columns that might hold the text. */
export function textPlaces(names: string[], column: string | undefined): number[] {
  if (column !== undefined) return placesOf(names, column);
  return [...names.keys()].filter((place) => TEXT_NAME.test(simplified(names[place])));
}

export function chooseColumns(
  path: string,
  names: string[],
  { column, label: asked = [] }: ReadOptions,
): Columns {
  const fault = (cause: string): InputError =>
    new InputError(
      `${path}: ${cause}. Its columns are: ${names.map((name) => JSON.stringify(name)).join(", ")}.`,
    );
  const [text, rival] = textPlaces(names, column);
  if (column === undefined && (text === undefined || rival !== undefined))
    throw fault("it is not clear which column holds the text; name it with --column");
  if (text === undefined) throw fault(`there is no column "${column}"`);
  if (rival !== undefined) throw fault(`two columns are named "${column}"`);

  const others = (name: string): number[] =>
    placesOf(names, name).filter((place) => place !== text);
  const named = asked.find((name) => others(name).length > 0);
  const labelName = named ?? LABEL_NAMES.find((name) => others(name).length > 0);
  const [label, twin] = labelName === undefined ? [] : others(labelName);
  if (twin !== undefined) throw fault(`two columns are named "${labelName}"`);
  if (label === undefined && asked.length > 0)
    throw fault(`there is no column "${asked[0]}", and none of labels`);
  return {
    text,
    label,
    origin: others(ORIGIN_COLUMN)[0],
    intents: asked.filter((name) => name !== named),
  };
}
