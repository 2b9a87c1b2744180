import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { exportModel, train } from "../../src/apps/train.js";
import { OnnxRunner } from "../../src/backend/onnx/runner.js";
import { TorchRunner } from "../../src/backend/torch/runner.js";
import { Paraphraser } from "../../src/index.js";
import { BUNDLED_JUDGE, BUNDLED_MODEL, readModel } from "../../src/io/folder.js";
import { openJudgeFolder } from "../../src/io/open-folder.js";
import { packagePath } from "../../src/io/paths.js";
import { loadRuntime, loadWasmRuntime } from "../../src/io/runtime.js";
import { judgeOf } from "../../src/io/stored-model.js";
import { Tokenizer } from "../../src/tokenizer/tokenizer.js";
import { startFromPretrained, withPretrainedShape } from "../../src/train/pretrained/start.js";
import { loadRecipe } from "../../src/train/recipe.js";
import { workspace } from "../support/files.js";
import { engine, largestGap, PAIRS } from "../support/models.js";

const { path, write } = workspace();
const DEBERTA = packagePath("test/fixtures/deberta");
const quiet = () => {};

test("a sharded bfloat16 DeBERTa gives the logits of the transformers library, on every engine", async () => {
  const reference = JSON.parse(readFileSync(`${DEBERTA}/logits.json`, "utf8"));
  const recipe = await withPretrainedShape(
    await loadRecipe("judge", { "pretrained.name": DEBERTA }),
    quiet,
  );
  const start = await startFromPretrained(DEBERTA, recipe, { sentences: [], english: true }, quiet);
  const stored = {
    manifest: { ...recipe, settings: recipe.model },
    tokenizer: new Tokenizer(start.tokenizer),
  };
  const torch = new TorchRunner(engine, start.weights);
  const judges = [judgeOf(stored, torch)];
  for (const runtime of [await loadRuntime(), await loadWasmRuntime()])
    judges.push(judgeOf(stored, new OnnxRunner(runtime, torch.weights())));
  const expected = reference.map(
    (row) => row.entailment / 2 - (row.neutral + row.contradiction) / 4,
  );
  for (const judge of judges) {
    const verdicts = await judge.score(reference.map(({ source, target }) => [source, target]));
    const logits = verdicts.map(({ meaning }) => Math.log(meaning / (1 - meaning)));
    expect(largestGap(logits, expected)).toBeLessThan(1e-4);
  }
});

describe("a Judge of one's own", () => {
  const rows = PAIRS.slice(0, 2).flatMap(({ source, target }) => [
    [source, target, 1, 1],
    [source, `the the ${target}`, 1, 0],
    [source, "It is a shop.", 0, ""],
  ]);
  const data = write(
    "labelled.csv",
    ["source,target,label,fluency", ...rows.map(String)].join("\n"),
  );
  const set = {
    "pretrained.name": DEBERTA,
    language: "en",
    training: { epochs: 200, learningRate: 0.01, selectBy: "loss" },
  };
  beforeAll(() => train({ recipe: "judge", train: [data], valid: data, out: path("run"), set }));

  test("learns both labels, and after export serves compare", async () => {
    await exportModel(path("run"), path("small"), { int8: true, onnx: true });
    const paraphraser = await Paraphraser.load(undefined, { judge: path("small") });
    for (const [source, target, meaning, fluency] of rows) {
      const scores = await paraphraser.compare(source, target);
      expect(Math.round(scores.meaning), target).toBe(meaning);
      if (fluency !== "") expect(Math.round(scores.fluency), target).toBe(fluency);
    }
    await paraphraser.dispose();
  });

  test("keeps its frozen layers as they were when it is fine-tuned", async () => {
    await train({
      recipe: "judge",
      train: [data],
      valid: data,
      out: path("tuned"),
      from: path("run"),
    });
    const [before, after] = [await readModel(path("run")), await readModel(path("tuned"))];
    const moved = [...after.weights].filter(
      ([name, { data }]) => String(data) !== String(before.weights.get(name).data),
    );
    expect(new Set(moved.map(([name]) => /^(head|encoder\.\w+)/.exec(name)[0]))).toEqual(
      new Set(["encoder.1", "head"]),
    );
  });

  test("is not taken for a generator, nor a generator for a Judge", async () => {
    await expect(Paraphraser.load(path("run"))).rejects.toThrow("is a Judge");
    await expect(Paraphraser.load(undefined, { judge: BUNDLED_MODEL })).rejects.toThrow(
      "not a Judge",
    );
  });
});

test("the bundled Judge gives a pair the same alone or in a batch, and nearly what float32 gives", async () => {
  const pairs = PAIRS.flatMap(({ source, target }, row) => [
    [source, target],
    [source, PAIRS.at(row - 1).target],
  ]);
  const [int8, float] = [
    await openJudgeFolder(BUNDLED_JUDGE, {}),
    await openJudgeFolder(BUNDLED_JUDGE, { engine: "torch" }),
  ];
  const together = await int8.judge.score(pairs);
  for (const [row, pair] of pairs.entries())
    expect(await int8.judge.score([pair])).toEqual([together[row]]);
  const scores = [together, await float.judge.score(pairs)].map((verdicts) =>
    verdicts.flatMap(Object.values),
  );
  expect(largestGap(...scores)).toBeLessThan(0.08);
  await Promise.all([int8.dispose(), float.dispose()]);
});
