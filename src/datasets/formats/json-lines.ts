import { linesOf, readText } from "../../io/files.js";
import { Corpus } from "../corpus.js";
import { labelOf, pairIn, simplified } from "./columns.js";

/** Each line that is not blank, parsed, with its number. */
export function* parseJsonLines(
  text: string,
  fault: (line: number, cause: string) => Error,
): Generator<[number, unknown]> {
  for (const [index, line] of linesOf(text).entries()) {
    if (line.trim() === "") continue;
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      throw fault(index + 1, "it is not valid JSON");
    }
    yield [index + 1, value];
  }
}

/** A pair, as `source`, `target` and perhaps `label`, or a group, as `sentences` and perhaps `id`. */
export function addObject(corpus: Corpus, value: unknown, place: number): void {
  const row = Object(value) as Record<string, unknown>;
  const [names, values] = [simplified(Object.keys(row)), Object.values(row)];
  const { id, sentences, fluency, style } = row;
  const texts = sentences ?? pairIn(names)?.map((name) => values[names.indexOf(name)]);
  // A table's empty cell becomes null when it is saved as JSON.
  if (!Array.isArray(texts) || !texts.every((text) => typeof text === "string" || text === null)) {
    throw corpus.fault(
      place,
      'expected the strings "source" and "target", or a list of strings "sentences"',
    );
  }
  corpus.add(
    {
      texts: texts.map((text) => text ?? ""),
      label: labelOf(names, values),
      fluency,
      style: typeof style === "string" ? style : undefined,
      id: typeof id === "string" ? id : undefined,
    },
    place,
  );
}

export async function readJsonLines(path: string): Promise<Corpus> {
  const corpus = new Corpus(path);
  const fault = (line: number, cause: string): Error => corpus.fault(line, cause);
  for (const [line, value] of parseJsonLines(await readText(path), fault))
    addObject(corpus, value, line);
  return corpus;
}
