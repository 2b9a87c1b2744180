import { InputError } from "../errors.js";
import type { Notice } from "../paraphrase/result.js";
import { cosine, type Embedder } from "../scoring/embedder.js";
import { type FileIndex, nearerTo } from "./file-index.js";

/** Each paraphrase is compared with every example. */
const MOST_EXAMPLES = 20_000;

/** Why each masked paraphrase may not be added to a label, if it may not. */
export type LabelCheck = (texts: string[], label: string) => Promise<(Notice | undefined)[]>;

/** Refuses a text whose nearest example, by a sentence encoder, has another label. */
export async function labelCheck({ examples }: FileIndex, embedder: Embedder): Promise<LabelCheck> {
  if (examples.length > MOST_EXAMPLES) {
    throw new InputError(
      `There are ${examples.length} labelled examples, and --encoder takes ${MOST_EXAMPLES}.`,
    );
  }
  const vectors = await embedder.embed(examples.map(({ text }) => text));
  return async (texts, own) =>
    (await embedder.embed(texts)).map((vector) => {
      const cosines = vectors.map((other) => cosine(vector, other));
      const best = Math.max(...cosines);
      const nearest = examples.filter((_, at) => cosines[at] === best).map(({ label }) => label);
      return nearest.includes(own) ? undefined : nearerTo(nearest[0]);
    });
}
