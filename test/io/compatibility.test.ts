// Runs that an earlier version wrote. They are never rewritten: a new format adds a folder.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { train } from "../../src/apps/train.js";
import { openFolder } from "../../src/io/open-folder.js";
import { packagePath } from "../../src/io/paths.js";
import { workspace } from "../support/files.js";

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
    const { source, text, fluency } = JSON.parse(readFileSync(`${folder}/drawn.json`, "utf8"));
    const { generator, dispose } = await openFolder(folder, { engine: "torch" });
    const [[[drawn]]] = await generator.draw([source], 1, { seed: 0, decoder: "greedy", beam: 1 });
    await dispose();
    expect(drawn).toMatchObject({ text, logProb: expect.closeTo(fluency, 4) });
  });

  test("resumes to its end", async () => {
    const [out, data] = [path(`${format}-${architecture}`), `${FIXTURES}/${format}/pairs.jsonl`];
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
