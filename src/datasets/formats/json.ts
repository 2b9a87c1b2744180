import { z } from "zod";
import { InputError, messageOf } from "../../errors.js";
import { readText } from "../../io/files.js";
import { Corpus } from "../corpus.js";
import { addObject } from "./json-lines.js";

const annotation = z.object({
  image_id: z.union([z.number(), z.string()]),
  caption: z.string().nullable(),
});

/** An array of pairs or groups, or COCO's caption annotations with one group for each image. */
export async function readJson(path: string): Promise<Corpus> {
  const text = await readText(path);
  let content: unknown;
  const hint =
    "A .json file must hold an array of rows or COCO captions; name a file of JSON Lines .jsonl.";
  try {
    content = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path} is not valid JSON (${messageOf(error)}). ${hint}`);
  }
  if (Array.isArray(content)) {
    const corpus = new Corpus(path, "item");
    for (const [index, row] of content.entries()) addObject(corpus, row, index + 1);
    return corpus;
  }
  const { annotations } = Object(content);
  if (!Array.isArray(annotations))
    throw new InputError(`${path} has no list of "annotations". ${hint}`);

  const images = new Map<string, string[]>();
  for (const [index, value] of annotations.entries()) {
    const { data } = annotation.safeParse(value);
    if (!data)
      throw new InputError(
        `${path}, annotation ${index + 1}: expected an "image_id" and a "caption".`,
      );
    const [id, caption] = [String(data.image_id), data.caption ?? ""];
    if (!images.get(id)?.push(caption)) images.set(id, [caption]);
  }
  const corpus = new Corpus(path, "image");
  for (const [id, texts] of images) corpus.add({ id, texts }, id);
  return corpus;
}
