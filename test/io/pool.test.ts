import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Paraphraser } from "../../src/index.js";
import { BUNDLED_MODEL } from "../../src/io/folder.js";
import { jobsThatFit, sharesOf } from "../../src/io/pool.js";
import { otherwords, workspace } from "../support/files.js";

const { path } = workspace();
const TEXTS = ["Where is", "Who took", "I lost", "Please send", "I need"].flatMap((opening) =>
  ["key", "card", "parcel", "ticket", "bill"].map((thing) => `${opening} my ${thing}`),
);

async function open(jobs, folder?) {
  const paraphraser = await Paraphraser.load(folder, { jobs });
  onTestFinished(() => paraphraser.dispose());
  return paraphraser;
}

async function all(paraphraser, options = {}) {
  const results = [];
  for await (const result of paraphraser.paraphraseAll(TEXTS, { count: 1, ...options }))
    results.push(result);
  return results;
}

function workers() {
  const listing = execFileSync("ps", ["-A", "-o", "ppid=,pid=,args="], { encoding: "utf8" });
  const found = listing.matchAll(new RegExp(`^ *${process.pid} +(\\d+) .*tinypool`, "gm"));
  return [...found].map(([, id]) => Number(id));
}

test("only bulk work starts workers, and its results are the same even if one is killed", async () => {
  const [one, two] = [await open(1), await open(2)];
  await two.paraphrase(TEXTS[0]);
  const alone = await all(one);
  expect(workers()).toEqual([]);
  expect(alone.some(({ paraphrases }) => paraphrases.length > 0)).toBe(true);
  const running = all(two);
  await vi.waitFor(() => expect(workers()).toHaveLength(2), 30_000);
  process.kill(workers()[0], "SIGKILL");
  expect(await running).toEqual(alone);
  await two.dispose();
  expect(workers()).toEqual([]);
});

test("a model that is replaced before the workers start is refused", async () => {
  cpSync(BUNDLED_MODEL, path("model"), { recursive: true });
  const paraphraser = await open(2, path("model"));
  const manifest = JSON.parse(readFileSync(path("model/manifest.json"), "utf8"));
  manifest.training.steps++;
  writeFileSync(path("model/manifest.json"), JSON.stringify(manifest));
  await expect(all(paraphraser)).rejects.toThrow("has changed since it was opened");
});

test("the command ends by itself after using workers, and refuses a wrong number of them", async () => {
  const { stdout, status } = otherwords(["--jobs", "2", "--raw", "--json", "-n", "1", ...TEXTS]);
  expect([status, stdout.trim().split("\n").length]).toEqual([0, TEXTS.length]);
  expect(otherwords(["--jobs", "0", "Hello there."]).status).toBe(2);
  await expect(Paraphraser.load(undefined, { jobs: 1.5 })).rejects.toThrow("Wrong jobs");
});

test("shares hold every item once, and keep a source's items together", () => {
  const sources = fc.array(fc.string({ unit: fc.constantFrom("a", "b"), maxLength: 4 }));
  const property = fc.property(sources, fc.integer({ min: 1, max: 6 }), (texts, count) => {
    const shares = sharesOf(texts, count);
    expect(shares.length).toBeLessThanOrEqual(count);
    expect(shares.flat().sort((a, b) => a - b)).toEqual([...texts.keys()]);
    const distinct = shares.flatMap((share) => [...new Set(share.map((at) => texts[at]))]);
    expect(distinct).toHaveLength(new Set(texts).size);
  });
  fc.assert(property, { seed: 1 });
});

test("by default the jobs fit the cores and the memory", () => {
  const weights = 115e6;
  expect([2e9, 8e9, 64e9].map((memory) => jobsThatFit(8, weights, memory))).toEqual([1, 3, 8]);
});
