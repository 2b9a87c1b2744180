import type { SearchSettings } from "../decode/generator.js";
import { type EngineOptions, engineFor, openFolder } from "../store/open-folder.js";
import type { System } from "./system.js";

/** `distinct` and `selfBleu` are measured on this many draws. */
export const DIVERSITY_DRAWS = 5;

/** A model's unchecked output: its first draw from the prior. */
export async function modelSystem(
  folder: string,
  draws: number,
  search: SearchSettings,
  options: EngineOptions,
): Promise<System> {
  const { generator, dispose } = await openFolder(folder, options);
  const decoder = search.decoder === "beam" ? `beam${search.beam}` : search.decoder;
  let cut = 0;
  return {
    signature: `decoder:${decoder}|engine:${engineFor(options) === "onnx" ? "onnx-int8" : "torch-float32"}|seed:${search.seed}`,
    async write(sources) {
      cut += sources.filter((source) => !generator.fits(source)).length;
      return (await generator.draw(sources, draws, search)).map((row) => {
        const texts = row.map(([best]) => best.text);
        return { output: texts[0], draws: texts };
      });
    },
    async dispose() {
      if (cut > 0) options.notify?.(`${cut} sources were cut to the model's ${generator.limits.longestInput} tokens.`);
      await dispose();
    },
  };
}
