// What a table and its row change in a recipe.
import { loadRecipe } from "../../train/recipe.js";
import type { Row, Table } from "./file.js";

/** The latent's width is part of a method, and costs next to nothing. */
const SCALED = /^(?!latent).*width$/i;

/** The changes to a recipe that multiply the widths in `settings`, which stand at `path`, by `factor`. */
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
