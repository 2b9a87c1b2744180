import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { native } from "../backend/torch/tensor.js";
import type { FloatWeight } from "../backend/weights.js";
import { InputError, type Notify } from "../errors.js";
import { unreadable } from "../io/files.js";
import { MARKERS } from "../tokenizer/tokens.js";
import type { Trainer } from "./trainer.js";

const TABLE = "words.table";

/** Streams a GloVe text file, and keeps the vectors of the `wanted` words only. */
export async function readGlove(
  path: string,
  width: number,
  wanted: Set<string>,
): Promise<Map<string, number[]>> {
  const vectors = new Map<string, number[]>();
  let number = 0;
  let checked = false;
  try {
    for await (const raw of createInterface({
      input: createReadStream(path),
      crlfDelay: Infinity,
    })) {
      number++;
      const line = raw.trim();
      if (line === "" || (checked && !wanted.has(line.slice(0, line.search(/[ \t]/))))) continue;
      const fields = line.split(/[ \t]+/);
      // A few of GloVe's words hold spaces, so the vector is counted from the end.
      const start =
        Math.max(
          0,
          fields.findLastIndex((field) => !Number.isFinite(Number(field))),
        ) + 1;
      const values = fields.slice(start).map(Number);
      if (values.length === width) vectors.set(fields.slice(0, start).join(" "), values);
      else if (!checked || values.length < width) {
        throw new InputError(
          `${path}, line ${number}: the vector has ${values.length} values, ` +
            `but the model's embeddings are ${width} wide. ` +
            "Use a GloVe file of that width, or set model.wordWidth.",
        );
      }
      checked = true;
    }
  } catch (error) {
    throw error instanceof InputError ? error : unreadable(path, error);
  }
  if (!checked) throw new InputError(`${path} is empty.`);
  return vectors;
}

/** Initialises each token from its GloVe vector, or its lower case's. The rest stay random. */
export async function startFromGlove(
  trainer: Trainer,
  path: string | null,
  notify: Notify,
): Promise<void> {
  if (path === null) {
    return notify(
      "Warning: this recipe is meant to start from GloVe. " +
        "Without --set glove.file=FILE it starts at random.",
    );
  }
  const { tokenizer } = trainer;
  const parameter = trainer.runner.tree.named().get(TABLE);
  if (!parameter)
    throw new InputError("This architecture has no word embeddings for GloVe to start.");
  const table = native(parameter).read() as FloatWeight;
  const [size, width] = table.shape;
  const words = Array.from({ length: size }, (_, id) =>
    id < MARKERS.length ? "" : tokenizer.decode([id]).trim(),
  );
  const vectors = await readGlove(
    path,
    width,
    new Set(words.flatMap((word) => [word, word.toLowerCase()])),
  );
  let found = 0;
  for (const [id, word] of words.entries()) {
    const vector = vectors.get(word) ?? vectors.get(word.toLowerCase());
    if (!vector) continue;
    table.data.set(vector, id * width);
    found++;
  }
  trainer.runner.assign((name) => (name === TABLE ? table : undefined));
  notify(`GloVe has vectors for ${found} of the ${size - MARKERS.length} tokens.`);
}
