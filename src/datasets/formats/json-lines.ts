import { linesOf, readText } from "../../io/files.js";
import { Corpus } from "../corpus.js";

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

/** Pairs, as `source`, `target` and perhaps `label`, or groups, as `sentences` and perhaps `id`. */
export async function readJsonLines(path: string): Promise<Corpus> {
  const corpus = new Corpus(path);
  for (const [line, value] of parseJsonLines(await readText(path), (line, cause) =>
    corpus.fault(line, cause),
  )) {
    const { id, source, target, sentences, label, fluency, style } = Object(value) as Record<
      string,
      unknown
    >;
    const texts = sentences ?? [source, target];
    // A table's empty cell becomes null when it is saved as JSON.
    if (
      !Array.isArray(texts) ||
      !texts.every((text) => typeof text === "string" || text === null)
    ) {
      throw corpus.fault(
        line,
        'expected the strings "source" and "target", or a list of strings "sentences"',
      );
    }
    corpus.add(
      {
        texts: texts.map((text) => text ?? ""),
        label,
        fluency,
        style: typeof style === "string" ? style : undefined,
        id: typeof id === "string" ? id : undefined,
      },
      line,
    );
  }
  return corpus;
}
