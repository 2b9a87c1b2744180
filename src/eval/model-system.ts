import type { SearchSettings } from "../generation/text-generator.js";
import { type EngineOptions, engineFor, openFolder } from "../io/open-folder.js";
import { type Jobs, Pool } from "../io/pool.js";
import { DrawCache } from "./draw-cache.js";
import type { System } from "./system.js";

/** `distinct` and `selfBleu` are measured on this many draws. */
export const DIVERSITY_DRAWS = 5;

/** A model's unchecked output: its first draw from the prior. */
export async function modelSystem(
  folder: string,
  draws: number,
  search: SearchSettings,
  options: EngineOptions & { jobs?: Jobs },
  cache?: DrawCache,
): Promise<System> {
  const pool = new Pool(options.jobs ?? 1);
  const { generator, dispose } = await openFolder(folder, { ...options, pool });
  const decoder = search.decoder === "beam" ? `beam${search.beam}` : search.decoder;
  const engine = engineFor(options) === "onnx" ? "onnx-int8" : "torch-float32";
  const signature = `decoder:${decoder}|engine:${engine}|seed:${search.seed}`;
  const draw = async (sources: string[]): Promise<string[][]> =>
    (await generator.draw(sources, draws, search)).map((row) => row.map(([best]) => best.text));
  let cut = 0;
  return {
    signature,
    async write(sources) {
      cut += sources.filter((source) => !generator.fits(source)).length;
      const drawn = await (cache ?? new DrawCache()).draws(`${signature}|${draws}`, sources, draw);
      return drawn.map((texts) => ({ output: texts[0], draws: texts }));
    },
    async dispose() {
      if (cut > 0)
        options.notify?.(
          `${cut} sources were cut to the model's ${generator.limits.longestInput} tokens.`,
        );
      await dispose();
      await pool.dispose();
    },
  };
}
