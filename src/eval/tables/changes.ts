// What a table and its row change in a recipe.
import { loadRecipe } from "../../train/recipe.js";
import type { Row, Table } from "./file.js";

/** Every width but the latent's, which belongs to the method and costs almost nothing. */
const SCALED = /^(?!latent).*width$/i;

/** Recipe changes that multiply the widths in `settings`, found at `path`, by `factor`. */
function scaledWidths(settings: unknown, factor: number, path: string): [string, number][] {
  if (typeof settings !== "object" || settings === null) return [];
  return Object.entries(settings).flatMap(([key, value]): [string, number][] =>
    typeof value === "number" && SCALED.test(key)
      ? [[`${path}.${key}`, Math.ceil(value * factor)]]
      : scaledWidths(value, factor, `${path}.${key}`),
  );
}

export async function changesFor(
  recipe: string,
  table: Table,
  row: Row,
): Promise<Record<string, unknown>> {
  const set = { ...table.set, ...row.set };
  if (table.widthFactor === 1) return set;
  const { model } = await loadRecipe(recipe, set);
  return { ...set, ...Object.fromEntries(scaledWidths(model, table.widthFactor, "model")) };
}
