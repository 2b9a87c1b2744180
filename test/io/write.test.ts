import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { augment } from "../../src/augment/augment.js";
import { evaluate } from "../../src/eval/evaluate.js";
import { withLock, writeSafely } from "../../src/io/write.js";
import { paraphraseSettings } from "../../src/paraphrase/options.js";
import { again, backendThat } from "../support/augment.js";
import { workspace } from "../support/files.js";

const { path, write, compiled } = workspace();
const INPUT = write("in.csv", "text\nhi\n");
const AUGMENTED = "text,paraphrase_of\nhi,\nhi again,1\n";
const contentOf = (file) => readFileSync(file, "utf8");
const augmentTo = (out, options = {}) =>
  augment(INPUT, {
    out,
    settings: paraphraseSettings.parse({}),
    openBackend: backendThat(again),
    ...options,
  });

const PAIRS = write("pairs.jsonl", [{ source: "It is late.", target: "It is not early." }]);
const saveOutputs = (out, options = {}) =>
  evaluate(PAIRS, { baseline: "copy", cosine: false, saveOutputs: out, ...options });

test.each([
  ["augment", augmentTo, "a.csv"],
  ["augment --resume", (out, options) => augmentTo(out, { resume: true, ...options }), "b.csv"],
  ["evaluate", saveOutputs, "c.txt"],
])(
  "%s replaces a file only when told to, and keeps its link and its mode",
  async (_, run, name) => {
    const file = write(`real/${name}`, "mine");
    chmodSync(file, 0o640);
    symlinkSync(file, path(name));
    await expect(run(path(name))).rejects.toThrow("exists. Use --overwrite");
    expect(contentOf(file)).toBe("mine");
    await run(path(name), { overwrite: true });
    expect(contentOf(file)).not.toBe("mine");
    expect([lstatSync(path(name)).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([
      true,
      0o640,
    ]);
    expect(readdirSync(path("real")).filter((left) => left.startsWith(name))).toEqual([name]);
  },
);

test("the input is refused under any name, even with overwrite", async () => {
  linkSync(INPUT, path("hard.csv"));
  symlinkSync(INPUT, path("soft.csv"));
  for (const out of [INPUT, path("hard.csv"), path("soft.csv")])
    await expect(augmentTo(out, { overwrite: true })).rejects.toThrow(
      "a file that this command uses",
    );
});

test("an ending gets its format, or a refusal", async () => {
  await augmentTo(path("packed.csv.gz"));
  expect(String(gunzipSync(readFileSync(path("packed.csv.gz"))))).toBe(AUGMENTED);
  await saveOutputs(path("rows.json"));
  expect(JSON.parse(contentOf(path("rows.json")))).toMatchObject([{ output: "It is late." }]);
  await expect(augmentTo(path("more.jsonl"))).rejects.toThrow("End its name in .csv");
  await expect(saveOutputs(path("rows.csv"))).rejects.toThrow("would not hold .csv data");
});

test("a pipe is written into", async () => {
  execFileSync("mkfifo", [path("pipe")]);
  const [received] = await Promise.all([readFile(path("pipe"), "utf8"), augmentTo(path("pipe"))]);
  expect([received, statSync(path("pipe")).isFIFO()]).toEqual([AUGMENTED, true]);
});

test("of two runs with one output, one writes it whole and the other is refused", async () => {
  for (let race = 0; race < 20; race++) {
    const out = path(`race-${race}.csv`);
    const ends = await Promise.allSettled([augmentTo(out), augmentTo(out)]);
    expect(ends.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    expect(contentOf(out)).toBe(AUGMENTED);
  }
});

test("rival writers of a cached file leave one whole content", async () => {
  const contents = ["a", "b", "c"].map((letter) => letter.repeat(2_000_000));
  await Promise.all(contents.map((content) => writeSafely(path("cached"), content)));
  expect(contents.includes(contentOf(path("cached")))).toBe(true);
});

test("a lock holds while its process lives, and no longer", async () => {
  const script =
    `import { withLock } from ${JSON.stringify(compiled("io/write.ts"))};` +
    `withLock(process.argv[1], () => new Promise(() => setInterval(console.log, 10)));`;
  const holder = spawn(process.execPath, ["--input-type=module", "-e", script, path("held")]);
  await once(holder.stdout, "data");
  const claim = () => withLock(path("held"), async () => "mine");
  const refusal = await claim().catch(({ message }) => message);
  holder.kill("SIGKILL");
  await once(holder, "exit");
  expect([refusal, await claim()]).toEqual([expect.stringContaining("Another run"), "mine"]);
});
