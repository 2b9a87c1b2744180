import { readFileSync } from "node:fs";
import { augment } from "../../src/augment/augment.js";
import { paraphraseSettings } from "../../src/paraphrase/options.js";

/** Stands in for a model, so that the bytes of a file can be spelled out. `reword` gives a text's paraphrases. */
export function backendThat(reword) {
  const answer = ({ text, settings }) => ({
    source: text,
    paraphrases: reword(text, settings).map((one) => ({ text: one, meaning: 0.9, change: 0.5 })),
    shortfall: null,
    warnings: [],
  });
  return async () => ({
    manifest: {},
    run: async (requests) => requests.map(answer),
    dispose: async () => {},
  });
}

export const again = (text) => [`${text} again`];

export async function augmented(file, { reword = again, ...options } = {}) {
  const out = options.out ?? `${file}.out`;
  const settings = paraphraseSettings.parse({});
  const summary = await augment(file, {
    out,
    overwrite: options.out === undefined,
    settings,
    openBackend: backendThat(reword),
    ...options,
  });
  return { summary, text: readFileSync(out, "utf8") };
}
