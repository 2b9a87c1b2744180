import { cpSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { largestLogitGap } from "../../bench/t5-gap.js";
import { train } from "../../src/apps/train.js";
import { OnnxRunner } from "../../src/backend/onnx/runner.js";
import { TorchRunner } from "../../src/backend/torch/runner.js";
import { areaUnderCurve } from "../../src/eval/metrics/auc.js";
import { Paraphraser } from "../../src/index.js";
import { readModel } from "../../src/io/folder.js";
import { packagePath } from "../../src/io/paths.js";
import { withBalancedOutput } from "../../src/io/pretrained/balance.js";
import { loadRuntime } from "../../src/io/runtime.js";
import { decodeSafetensors } from "../../src/io/safetensors.js";
import { scsvedT5 } from "../../src/models/t5/index.js";
import { pruneVocabulary } from "../../src/tokenizer/pruning.js";
import { Tokenizer } from "../../src/tokenizer/tokenizer.js";
import { MARKERS, UNKNOWN } from "../../src/tokenizer/tokens.js";
import { workspace } from "../support/files.js";
import {
  batchOf,
  contextOf,
  engine,
  PAIRS,
  tinyTrainer,
  valuesOf,
  withGradients,
} from "../support/models.js";

const { path, write } = workspace();
const fixture = (...parts) => packagePath("test/fixtures/t5", ...parts);

describe.each(["plain", "gated"])(
  "a %s T5 gives the logits of the transformers library",
  (kind) => {
    const reference = JSON.parse(readFileSync(fixture(kind, "logits.json"), "utf8"));

    test("on libtorch, and on ONNX Runtime with the same weights", async () => {
      const weights = new Map();
      const noting = (source) =>
        new TorchRunner(engine, (spec) => weights.set(spec.name, source(spec)).get(spec.name));
      expect(await largestLogitGap(fixture(kind), reference, noting)).toBeLessThan(1e-3);
      const runtime = await loadRuntime();
      expect(
        await largestLogitGap(fixture(kind), reference, () => new OnnxRunner(runtime, weights)),
      ).toBeLessThan(1e-3);
    });
  },
);

test("a Flan checkpoint as version 5 of transformers saves it gives the same logits", async () => {
  cpSync(fixture("gated"), path("five"), { recursive: true });
  const [config, reference] = ["config.json", "logits.json"].map((file) =>
    JSON.parse(readFileSync(fixture("gated", file), "utf8")),
  );
  const saved = { ...config, tie_word_embeddings: true, scale_decoder_outputs: false };
  write("five/config.json", JSON.stringify(saved));
  const runner = (source) => new TorchRunner(engine, source);
  expect(await largestLogitGap(path("five"), reference, runner)).toBeLessThan(1e-3);
});

describe("a pruned vocabulary", () => {
  const pieces = [..."▁<>/abcdehopqstz", "▁the", "▁shop", "▁bad", "zq", "qz"].map((text, rank) => [
    text,
    -3 - rank / 10,
  ]);
  const pruned = (size) =>
    new Tokenizer(pruneVocabulary(pieces, ["the zq"], { size, sentinels: 2, english: true }));
  const longPieces = (size) =>
    pruned(size)
      .definition.model.vocab.slice(MARKERS.length + 16)
      .map(([text]) => text);

  test("keeps every character, then what the corpus uses, then English words", () => {
    expect([5, 22, 24].map(longPieces)).toEqual([
      [],
      ["▁the", "zq"],
      ["▁the", "▁shop", "▁bad", "zq"],
    ]);
  });

  test.each(["the \uE000 shop", "\uE001s <\uE000\uE001> bad", "</s> the <pad>"])(
    "round-trips %j",
    (text) => {
      const tokenizer = pruned(22);
      expect(tokenizer.decode(tokenizer.encode(text))).toBe(text);
      expect(tokenizer.bulkEncoder()(text)).toEqual(tokenizer.encode(text));
      expect(Math.min(...tokenizer.encode(text))).toBeGreaterThanOrEqual(MARKERS.length);
    },
  );

  test("marks a character that it lacks", () => expect(pruned(22).encode("a~")).toContain(UNKNOWN));
});

test("both consistency losses reach the decoder and the latent's projection", async () => {
  const { trainer, recipe, pairs } = await tinyTrainer("scsved-t5");
  const named = trainer.runner.tree.named();
  const reached = ["t5.decoder.0.cross.query.weight", "fromLatent.weight"].map((name) =>
    named.get(name),
  );
  for (const term of ["wordLevel", "sentenceLevel"]) {
    withGradients(() => {
      const { terms } = [
        ...scsvedT5.objective(trainer.model, recipe.loss)(batchOf(pairs), contextOf()),
      ].at(-1);
      for (const gradient of engine.gradients(terms[term], reached))
        expect(Math.hypot(...valuesOf(gradient))).toBeGreaterThan(0);
    });
  }
});

test("balancing the output layer evens out its channels, and keeps their products", () => {
  const [gainName, tableName] = ["decoder.final_layer_norm.weight", "lm_head.weight"];
  const balanced = withBalancedOutput(
    new Map([
      [gainName, { data: Float32Array.of(64, 1, 0), shape: [3] }],
      [tableName, { data: Float32Array.of(0.25, 4, 5, -0.25, 4, 5), shape: [2, 3] }],
    ]),
  );
  expect([...balanced.get(gainName).data]).toEqual([4, 2, 0]);
  expect([...balanced.get(tableName).data]).toEqual([4, 2, 5, -4, 2, 5]);
});

test("the area under the curve counts a tie as half", () => {
  expect(areaUnderCurve([0.9, 0.5], [0.5, 0.1])).toBe(0.875);
});

describe("from a pretrained folder to a model with a judge", () => {
  const pairs = write("pairs.jsonl", PAIRS);
  const labelled = write(
    "labelled.jsonl",
    PAIRS.flatMap(({ source, target }, row) => [
      { source, target, label: 1 },
      { source, target: PAIRS[(row + 1) % PAIRS.length].target, label: 0 },
    ]),
  );
  const run = (recipe, data, out, set, from) =>
    train({ recipe, train: [data], valid: data, out: path(out), set, from: from && path(from) });
  const weightsOf = async (folder) => (await readModel(path(folder))).weights;
  const changed = async (before, after) => {
    const [old, now] = [await weightsOf(before), await weightsOf(after)];
    return [...now]
      .filter(([name, { data }]) => String(data) !== String(old.get(name).data))
      .map(([name]) => name);
  };
  const start = {
    pretrained: { name: fixture("plain"), decoderLayers: 2 },
    "vocabulary.sentinels": 2,
    model: {
      frozenLayers: 1,
      judgeLayers: 2,
      syntactic: { width: 4 },
      discriminator: { width: 4 },
    },
    longestOutput: 8,
    "training.epochs": 2,
  };

  test("the generator learns above its frozen layers, and has no meaning score yet", async () => {
    await run("scsved-t5", pairs, "generator", start);
    const { manifest, weights } = await readModel(path("generator"));
    expect(manifest).toMatchObject({
      meaningThreshold: null,
      settings: { t5: { width: 8, encoderLayers: 3, decoderLayers: 2 } },
    });
    const original = decodeSafetensors(readFileSync(fixture("plain", "model.safetensors"))).weights;
    const gap = (ours, theirs) =>
      Math.max(
        ...weights
          .get(`${ours}.self.key.weight`)
          .data.map((value, at) =>
            Math.abs(value - original.get(`${theirs}.layer.0.SelfAttention.k.weight`).data[at]),
          ),
      );
    expect([gap("t5.encoder.0", "encoder.block.0"), gap("judge.1", "encoder.block.2")]).toEqual([
      0, 0,
    ]);
    for (const moved of [
      gap("t5.encoder.1", "encoder.block.1"),
      gap("t5.decoder.1", "decoder.block.2"),
    ]) {
      expect(moved).toBeGreaterThan(0);
      expect(moved).toBeLessThan(0.01);
    }
  });

  test("the judge learns its labels, and nothing else moves", async () => {
    const { best } = await run(
      "scsved-t5-judge",
      labelled,
      "judged",
      { training: { epochs: 60, learningRate: 0.02, sentinelRate: 0 } },
      "generator",
    );
    expect(best.scores.auc).toBeGreaterThan(0.9);
    expect(
      new Set((await changed("generator", "judged")).map((name) => name.split(".")[0])),
    ).toEqual(new Set(["judge"]));
    const paraphraser = await Paraphraser.load(path("judged"));
    expect(paraphraser.manifest).toMatchObject({
      meaningThreshold: 0.5,
      training: { startedFrom: { recipe: "scsved-t5" } },
    });
    const { paraphrases } = await paraphraser.paraphrase(PAIRS[0].source, { raw: true });
    expect(paraphrases.map(({ meaning }) => typeof meaning)).toEqual([
      "number",
      "number",
      "number",
    ]);
  });

  test("fine-tuning keeps the judge, all that it reads, and its threshold", async () => {
    await run("scsved-t5", pairs, "tuned", { "training.epochs": 1 }, "judged");
    const moved = await changed("judged", "tuned");
    expect(moved).toContain("t5.decoder.0.self.key.weight");
    expect(moved.filter((name) => /^(judge|t5\.(words|encoder\.(0|bias)))\./.test(name))).toEqual(
      [],
    );
    expect((await readModel(path("tuned"))).manifest.meaningThreshold).toBe(0.5);
  });

  test.each([
    ["scsved-t5-judge", labelled, {}, undefined, "--from"],
    ["scsved-t5-judge", pairs, {}, "generator", "no row labelled 0"],
    ["tcvae", pairs, { task: "judge" }, undefined, "has no judge"],
    [
      "tcvae",
      pairs,
      { "pretrained.name": "a/b" },
      undefined,
      "needs the architecture t5, scsved-t5",
    ],
    ["scsved-t5", pairs, { ...start, "model.frozenLayers": 2 }, undefined, "cannot exceed"],
    [
      "scsved-t5",
      pairs,
      { ...start, "vocabulary.sentinels": 3 },
      undefined,
      "room for 2 sentinels",
    ],
    [
      "scsved-t5",
      pairs,
      {
        "pretrained.name": write("bert/config.json", '{"model_type": "bert"}').replace(
          /.config.json$/,
          "",
        ),
      },
      undefined,
      "is not a T5",
    ],
  ])("refuses a wrong call: %#", async (recipe, data, set, from, message) => {
    await expect(run(recipe, data, "refused", set, from)).rejects.toThrow(message);
  });
});
