// Runs that an earlier version wrote. They are never rewritten: a new format adds a folder.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { train } from "../../src/apps/train.js";
import { packagePath } from "../../src/io/paths.js";
import { workspace } from "../support/files.js";
import { dataFor, outputOf } from "../support/kept-runs.js";

const { path } = workspace();
const FIXTURES = packagePath("test/fixtures");
const RUNS = readdirSync(FIXTURES)
  .filter((name) => name.startsWith("format-"))
  .flatMap((format) =>
    readdirSync(`${FIXTURES}/${format}`, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => [format, name]),
  );

describe.each(RUNS)("a run in %s of %s", (format, architecture) => {
  const folder = `${FIXTURES}/${format}/${architecture}`;

  test("opens, and writes what it wrote then", async () => {
    const then = JSON.parse(readFileSync(`${folder}/drawn.json`, "utf8"));
    expect(await outputOf(folder)).toEqual({ ...then, fluency: expect.closeTo(then.fluency, 4) });
  });

  test("resumes to its end", async () => {
    const [out, data] = [
      path(`${format}-${architecture}`),
      `${FIXTURES}/${format}/${dataFor(folder)}`,
    ];
    cpSync(folder, out, { recursive: true });
    const notices = [];
    const notify = (notice) => notices.push(notice);
    const run = await train({
      recipe: `${out}/recipe.yaml`,
      train: [data],
      valid: data,
      out,
      resume: true,
      notify,
    });
    expect([run.finished, notices.join("\n")]).toEqual([
      true,
      expect.stringContaining("at step 4"),
    ]);
  });
});
