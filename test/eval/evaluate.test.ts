import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/apps/train.js";
import { DrawCache } from "../../src/eval/draw-cache.js";
import { Similarity } from "../../src/eval/similarity.js";
import { BUNDLED_MODEL } from "../../src/io/folder.js";
import { otherwords, readLines, workspace } from "../support/files.js";

const { path, write } = workspace();
const rows = readLines("test/fixtures/rows.jsonl");
const file = write(
  "test.jsonl",
  rows.map(({ source, references }) => ({ sentences: [source, ...references] })),
);
const expected = JSON.parse(readFileSync("test/fixtures/scores.json", "utf8")).chen2020;

async function outputsOf(options) {
  await evaluate(file, {
    cosine: false,
    overwrite: true,
    saveOutputs: path("saved.jsonl"),
    ...options,
  });
  return readLines(path("saved.jsonl"));
}

test("another tool's text gets the reference scorers' scores, cosine included", async () => {
  const outputs = write(
    "outputs.txt",
    `\uFEFF${rows.map(({ output }) => `${output}\r\n`).join("")}\r\n`,
  );
  const { scores, signature } = await evaluate(file, { outputs });
  for (const name of ["bleu4", "rougeL", "meteor", "cosine"])
    expect(scores[name], name).toBeCloseTo(expected[name], 2);
  expect(scores).not.toHaveProperty("bertCs");
  expect(signature).toContain("encoder:all-MiniLM-L6-v2");
});

test("outputs and references of unequal length are an error that says so", async () => {
  await expect(evaluate(file, { outputs: write("short.txt", "one\ntwo\n") })).rejects.toThrow(
    "has 2 outputs, but there are 9 rows",
  );
});

test("saved outputs score as the model did", async () => {
  const direct = await evaluate(file, {
    model: BUNDLED_MODEL,
    decoder: "sample",
    cosine: false,
    saveOutputs: path("model.jsonl"),
  });
  expect(direct.scores.distinct).toBeGreaterThan(1);
  expect((await evaluate(file, { outputs: path("model.jsonl"), cosine: false })).scores).toEqual(
    direct.scores,
  );
});

test("both engines draw the same latents", async () => {
  const drawsOn = async (engine, seed) => {
    const outputs = await outputsOf({ model: "test/fixtures/format-1/tcvae", engine, seed });
    return outputs.flatMap(({ draws }) => draws);
  };
  const onOnnx = await drawsOn("onnx", 0);
  const shared = async (seed) =>
    (await drawsOn("torch", seed)).filter((text, index) => text === onOnnx[index]).length;
  // Int8 changes some outputs of this tiny model, but far fewer than other latents do.
  expect(await shared(0)).toBeGreaterThan(Math.max(onOnnx.length / 3, 2 * (await shared(1))));
});

test("a group is scored against its first four references only", async () => {
  const group = write("group.jsonl", [{ sentences: ["x", "a", "b", "c", "d", "x"] }]);
  expect((await evaluate(group, { baseline: "copy", cosine: false })).scores.bleu1).toBe(0);
});

describe("baselines", () => {
  const sources = rows.map(({ source }) => source);
  const train = write("train.jsonl", [
    { source: "Teach me swimming.", target: "how can i learn to swim" },
  ]);

  test("copy gives the source, and lookup its partner in training where there is one", async () => {
    expect((await outputsOf({ baseline: "copy" })).map(({ output }) => output)).toEqual(sources);
    expect((await outputsOf({ baseline: "lookup", train })).map(({ output }) => output)).toEqual(
      sources.with(0, "Teach me swimming."),
    );
  });

  test("random gives seeded sentences of the corpus", async () => {
    const drawn = await outputsOf({ baseline: "random" });
    expect(sources).toEqual(expect.arrayContaining(drawn.map(({ output }) => output)));
    expect(await outputsOf({ baseline: "random" })).toEqual(drawn);
    expect(await outputsOf({ baseline: "random", seed: 1 })).not.toEqual(drawn);
  });
});

test("VarSearch keeps the draw closest to the source, and never looks at the references", async () => {
  const angles = { source: 0, far: 1.2, near: 0.3, nearest: 0.1, reference: 1.2 };
  const embed = async (texts) =>
    texts.map((text) => Float32Array.of(Math.cos(angles[text]), Math.sin(angles[text])));
  const row = {
    source: "source",
    references: ["reference"],
    output: "far",
    draws: ["far", "near", "nearest"],
  };
  expect(await new Similarity({ embed }).search([row], 2)).toEqual([{ ...row, output: "near" }]);
});

test("VarSearch embeds nothing where a draw copies the source, or all agree", async () => {
  const embedded = [];
  const embed = async (texts) => texts.map((text) => embedded.push(text) && Float32Array.of(1));
  const rows = [
    ["Rain fell.", "it rained .", "It rained."],
    ["Rain fell.", "rain fell ."],
  ].map((draws) => ({ source: "It rained.", references: ["It poured."], output: draws[0], draws }));
  const chosen = await new Similarity({ embed }).search(rows, 5);
  expect([chosen.map(({ output }) => output), embedded]).toEqual([
    ["it rained .", "Rain fell."],
    [],
  ]);
});

test("scorings that share a recall draw for each source once, unless the settings differ", async () => {
  const [recall, asked] = [new DrawCache(), []];
  const draw = async (texts) => texts.map((text) => [`${text}${asked.push(text)}`]);
  expect(await recall.draws("greedy", ["a", "b", "a"], draw)).toEqual([["a1"], ["b2"], ["a1"]]);
  expect(await recall.draws("greedy", ["b", "c"], draw)).toEqual([["b2"], ["c3"]]);
  expect(await recall.draws("sample", ["b"], draw)).toEqual([["b4"]]);
});

test.each([
  [{}, "exactly one"],
  [{ baseline: "copy", model: BUNDLED_MODEL }, "exactly one"],
  [{ baseline: "lookup" }, "needs --train"],
  [{ baseline: "copy", search: 5 }, "needs --model"],
  [{ baseline: "copy", saveOutputs: file }, "would replace"],
  [{ baseline: "copy", limit: -1 }, "limit"],
  [{ baseline: "copy", colour: "red" }, "unknown setting"],
  [{ model: BUNDLED_MODEL, engine: "onnx", device: "cuda" }, "needs --engine torch"],
])("a wrong call is refused: %#", (options, message) =>
  expect(evaluate(file, options)).rejects.toThrow(message),
);

test("offline and uncached, word-based scores still come, and asking for the encoder is a clear error", () => {
  const env = { OTHERWORDS_CACHE: path("empty-cache"), HF_HUB_OFFLINE: "1" };
  const { stdout, stderr } = otherwords(
    ["evaluate", file, "--baseline", "copy", "--limit", "4", "--json"],
    { env },
  );
  expect(JSON.parse(stdout)).toMatchObject({
    rows: 4,
    scores: { bleuOri: expect.any(Number) },
    intervals: { bleu4: expect.any(Array) },
  });
  expect(stderr).toContain("cosine score is left out");
  const searched = otherwords(["evaluate", file, "--model", BUNDLED_MODEL, "--search", "5"], {
    env,
  });
  expect(searched).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("is not in the cache and cannot be fetched"),
  });
});

test.each([
  ["outputs.ndjson", '{"output": "It is not early."}\n'],
  ["outputs.json", '[{"output": "It is not early."}]'],
  ["strings.json", '["It is not early."]'],
])("the outputs in %s are scored, and not their JSON", async (name, content) => {
  const references = write("one.jsonl", [{ source: "It is late.", target: "It is not early." }]);
  const { scores } = await evaluate(references, { outputs: write(name, content), cosine: false });
  expect(scores.bleu1).toBeCloseTo(100);
});

test("several outputs make one table, tested in pairs, and each row's scores are kept", () => {
  const lines = (name, textOf) => write(name, rows.map((row) => `${textOf(row)}\n`).join(""));
  const [same, perfect] = [
    lines("same.txt", (row) => row.output),
    lines("perfect.txt", (row) => row.references[0]),
  ];
  const command = [
    "evaluate",
    file,
    "--no-cosine",
    ...[same, perfect, same].flatMap((one) => ["--outputs", one]),
  ];
  const { systems } = JSON.parse(
    otherwords([...command, "--json", "--rows", path("rows.jsonl")]).stdout,
  );
  expect(systems.map(({ p }) => p?.bleu4)).toEqual([undefined, 0.000999, 1]);
  expect(systems[0].scores.bleu4).toBeCloseTo(expected.bleu4, 2);
  const kept = readLines(path("rows.jsonl"));
  expect(kept).toHaveLength(3 * rows.length);
  expect(kept[rows.length]).toMatchObject({
    row: 1,
    system: perfect,
    scores: { bleu1: expect.closeTo(100, 2) },
  });
  const meanRouge = kept
    .slice(0, rows.length)
    .reduce((sum, { scores }) => sum + scores.rougeL / rows.length, 0);
  expect(meanRouge).toBeCloseTo(expected.rougeL, 2);
  expect(otherwords(command).stdout).toMatch(
    /^bleu4 +[\d.]+ +99\.10 \(p = 0\.001\) +[\d.]+ \(p = 1\.000\)$/m,
  );
});
