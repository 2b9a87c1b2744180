import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { beforeAll, expect, test, vi } from "vitest";
import { train } from "../../src/apps/train.js";
import { freshWeights, storedWeights, TorchRunner } from "../../src/backend/torch/runner.js";
import { Paraphraser } from "../../src/index.js";
import { exportModel } from "../../src/io/export.js";
import { readModel } from "../../src/io/folder.js";
import { packagePath } from "../../src/io/paths.js";
import { decodeSafetensors, encodeSafetensors } from "../../src/io/safetensors.js";
import { generatorOf } from "../../src/io/stored-model.js";
import { wholeModelFolder } from "../../src/io/whole-model.js";
import { mergeAdapter } from "../../src/nn/adapter.js";
import { Linear } from "../../src/nn/layers.js";
import { readCheckpoint } from "../../src/train/checkpoint.js";
import { workspace } from "../support/files.js";
import { engine, floats, largestGap, PAIRS, valuesOf } from "../support/models.js";

const { path, write } = workspace();
const data = write("pairs.jsonl", PAIRS);
const BASE = path("base");
const SETTINGS = {
  pretrained: { name: BASE },
  "vocabulary.sentinels": 2,
  "model.adapter.rank": 4,
  longestOutput: 64,
  training: { epochs: 4, batchSize: 4, learningRate: 0.02, precision: "float32" },
};
const run = (out, options = {}) =>
  train({
    recipe: "t5-adapter",
    train: [data],
    valid: data,
    out: path(out),
    set: SETTINGS,
    ...options,
  });
const weightsOf = async (folder) => (await readModel(path(folder))).weights;

async function inOwnCache(name, work) {
  vi.stubEnv("OTHERWORDS_CACHE", path(name));
  try {
    return await work();
  } finally {
    vi.unstubAllEnvs();
  }
}

/** The validation loss of a model, from a run that cannot move it. */
async function lossOf(folder) {
  const set = { training: { ...SETTINGS.training, epochs: 1, learningRate: 1e-9 } };
  return (await run(`${folder}-tuned`, { from: path(folder), set })).best.terms.loss;
}

const losses = [];
beforeAll(async () => {
  cpSync(packagePath("test/fixtures/t5/gated"), BASE, { recursive: true });
  await run("adapter", { onValidation: ({ terms }) => losses.push(terms.loss) });
});

test("a merged matrix gives what the matrix and its adapter give", () => {
  const drawn = (spec) => freshWeights(0)({ ...spec, initialiser: (random) => random.normal() });
  const runner = new TorchRunner(engine, drawn);
  const layer = new Linear(runner.tree.child("layer", 2), 3, 5, { bias: false });
  const [weight, scale, down, up] = runner.weights().values();
  const merged = mergeAdapter(weight, { scale, down, up });
  const input = floats([1, -2, 0.5], [1, 3]);
  const expected = valuesOf(layer.forward(input));
  const product = (matrix) => valuesOf(engine.ops.linear(input, engine.ops.constant(matrix)));
  expect(largestGap(product(merged), expected)).toBeLessThan(1e-4);
  expect(largestGap(product(weight), expected)).toBeGreaterThan(0.1);
});

test("its folder and checkpoint hold the adapters and controls, and nothing of the base", async () => {
  const { weights } = await readCheckpoint(path("adapter/checkpoint.safetensors"));
  for (const stored of [weights, await weightsOf("adapter")]) {
    expect([...stored.keys()].filter((name) => !/\.adapter\.|^controls\./.test(name))).toEqual([]);
    expect(stored.get("t5.encoder.0.self.query.adapter.up").data.some(Boolean)).toBe(true);
  }
});

test("a stopped run resumes to the same adapter", async () => {
  const stop = new AbortController();
  await run("stopped", {
    signal: stop.signal,
    onProgress: ({ step }) => step === 3 && stop.abort(),
  });
  await run("stopped", { resume: true });
  expect(await weightsOf("stopped")).toEqual(await weightsOf("adapter"));
});

test("fine-tuning starts where the adapter was", async () => {
  expect(await lossOf("adapter")).toBeCloseTo(Math.min(...losses), 4);
});

test("it is merged once, even by two openers at a time, and then needs no base", () =>
  inOwnCache("once", async () => {
    const notices = [];
    const open = () => wholeModelFolder(path("adapter"), (notice) => notices.push(notice));
    const [merged, twin] = await Promise.all([open(), open()]);
    expect([twin, readdirSync(path("once/merged")).length]).toEqual([merged, 1]);
    expect(notices.splice(0)).toContainEqual(expect.stringContaining("This is done once"));
    renameSync(BASE, path("moved"));
    try {
      const paraphraser = await Paraphraser.load(path("adapter"), {
        notify: notices.push.bind(notices),
      });
      const { paraphrases } = await paraphraser.paraphrase(PAIRS[0].source, { raw: true });
      expect([paraphrases.length, notices]).toEqual([3, []]);
      await paraphraser.dispose();
    } finally {
      renameSync(path("moved"), BASE);
    }
  }));

test("export copies the adapter, and with merge the whole model that it stands for", async () => {
  await inOwnCache("export", async () => {
    await exportModel(path("adapter"), path("small"), { int8: true });
    await exportModel(path("small"), path("whole"), { merge: true });
    const small = await readModel(path("small"));
    expect(new Set(small.weights.keys())).toEqual(new Set((await weightsOf("adapter")).keys()));
    const runnerOf = ({ weights }) => new TorchRunner(engine, storedWeights(weights));
    expect(() => generatorOf(small, runnerOf(small))).toThrow("export --merge");

    await expect(exportModel(path("small"), path("no"), { onnx: true })).rejects.toThrow("--merge");
  });
  const learned = losses[0] - Math.min(...losses);
  expect(Math.abs((await lossOf("whole")) - Math.min(...losses))).toBeLessThan(learned / 5);
});

function withBase(folder, base) {
  cpSync(path("adapter"), path(folder), { recursive: true });
  const manifest = JSON.parse(readFileSync(path(`${folder}/manifest.json`), "utf8"));
  manifest.settings.adapter.base = base;
  writeFileSync(path(`${folder}/manifest.json`), JSON.stringify(manifest));
  return path(folder);
}

test("a base with other weights is refused", () =>
  inOwnCache("other", async () => {
    cpSync(BASE, path("other-base"), { recursive: true });
    const file = path("other-base/model.safetensors");
    const { weights } = decodeSafetensors(readFileSync(file));
    weights.get("encoder.block.0.layer.0.SelfAttention.q.weight").data[0] += 1;
    writeFileSync(file, Buffer.concat([encodeSafetensors({ weights, metadata: {} })].flat()));
    await expect(
      Paraphraser.load(withBase("misled", path("other-base")), { notify() {} }),
    ).rejects.toThrow("is not the model that this adapter was trained on");
  }));

test("offline, it says how to get the base", () =>
  inOwnCache("offline", async () => {
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    await expect(wholeModelFolder(withBase("remote", "nobody/t5"))).rejects.toThrow(
      /needs nobody\/t5.*HF_HUB_OFFLINE.*export .* --merge/,
    );
  }));

test("an adapter needs a pretrained model", async () => {
  await expect(run("baseless", { set: { pretrained: null } })).rejects.toThrow(
    "model.adapter needs a pretrained model",
  );
});
