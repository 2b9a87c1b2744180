import { type Notify, parseStrictly } from "../../errors.js";
import { PretrainedCheckpoint } from "../../io/pretrained/checkpoint.js";
import { architectureNamed } from "../../models/architectures.js";
import type { Recipe } from "../recipe.js";
import { debertaImporter } from "./deberta.js";
import type { Importer, Start } from "./importer.js";
import { t5Importer } from "./t5.js";

/** Keyed by architecture. */
const IMPORTERS: Record<string, Importer> = {
  t5: t5Importer,
  "scsved-t5": t5Importer,
  "cross-encoder": debertaImporter,
};

/** The recipe with the shape of its pretrained model, if it names one. */
export async function withPretrainedShape(recipe: Recipe, notify: Notify): Promise<Recipe> {
  if (!recipe.pretrained) return recipe;
  const { name } = recipe.pretrained;
  const importer = IMPORTERS[recipe.architecture];
  const fixed = await importer.settings(
    new PretrainedCheckpoint(name, importer.family, notify),
    recipe,
  );
  const { settings } = architectureNamed(recipe.architecture);
  const model = parseStrictly(
    settings,
    { ...recipe.model, ...fixed },
    `The model does not fit ${name}`,
  );
  return { ...recipe, model: model as Recipe["model"] };
}

export function startFromPretrained(
  name: string,
  recipe: Pick<Recipe, "architecture" | "model" | "vocabulary" | "seed" | "input">,
  corpus: { sentences: string[]; english: boolean },
  notify: Notify,
): Promise<Start> {
  const importer = IMPORTERS[recipe.architecture];
  return importer.start(new PretrainedCheckpoint(name, importer.family, notify), recipe, corpus);
}
