import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { train } from "../../src/apps/train.js";
import { Random } from "../../src/backend/random.js";
import { batchesOf, pairsOf } from "../../src/datasets/batches.js";
import { InputError } from "../../src/errors.js";
import { BUNDLED_MODEL, readModel } from "../../src/io/folder.js";
import { changeBetween } from "../../src/text/change.js";
import { END, START } from "../../src/tokenizer/tokens.js";
import { readCheckpoint } from "../../src/train/checkpoint.js";
import { learningRate } from "../../src/train/schedule.js";
import { shortlistFor } from "../../src/train/shortlist.js";
import { COMMAND, otherwords, readLines, workspace } from "../support/files.js";
import { engine, PAIRS, tinySettings, valuesOf } from "../support/models.js";

const { path, write } = workspace();
const data = write("pairs.jsonl", PAIRS);

async function run(recipe, out, { set = {}, stopAt, ...options } = {}) {
  const stop = new AbortController();
  const notices = [];
  const result = await train({
    recipe,
    train: [data],
    valid: data,
    out: path(out),
    set: options.from
      ? set
      : await tinySettings(recipe, {
          "training.epochs": 2,
          "training.logEvery": 2,
          longestOutput: 6,
          ...set,
        }),
    signal: stop.signal,
    onProgress: ({ step }) => step === stopAt && stop.abort(),
    notify: (notice) => notices.push(notice),
    ...options,
  });
  return { ...result, notices: notices.join("\n") };
}

const checkpointOf = (out) => readCheckpoint(path(`${out}/checkpoint.safetensors`));

/** Everything that a run leaves, but for its timings and memory. */
async function outcome(out) {
  const { weights, optimiser } = await checkpointOf(out);
  const log = readLines(path(`${out}/log.jsonl`)).map(
    ({ seconds, residentMegabytes, ...rest }) => rest,
  );
  const bytes = (tensors) =>
    [...tensors].map(
      ([name, { data }]) =>
        name + Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString("base64"),
    );
  return {
    weights: bytes(weights),
    optimiser: bytes(optimiser),
    best: bytes((await readModel(path(out))).weights),
    log,
  };
}

test.each([
  ["tcvae", { "loss.dropout": 0.2 }, [1, 3]],
  ["scsved", { "loss.scheduledSampling": 0.3 }, [5, 6, 7]],
])("a resumed run of %s equals an unbroken one", async (recipe, set, stops) => {
  const before = engine.liveTensors;
  await run(recipe, `${recipe}-whole`, { set });
  for (const [index, stopAt] of stops.entries()) {
    expect(await run(recipe, `${recipe}-broken`, { set, stopAt, resume: index > 0 })).toMatchObject(
      {
        finished: false,
        steps: stopAt,
      },
    );
  }
  expect((await run(recipe, `${recipe}-broken`, { set, resume: true })).finished).toBe(true);
  expect(await outcome(`${recipe}-broken`)).toEqual(await outcome(`${recipe}-whole`));
  expect(engine.liveTensors).toBe(before);
});

test("a run logs every term, keeps its best model, and reports with its text escaped", async () => {
  const valid = write("markup.jsonl", [
    { source: "<script>alert(1)</script>", target: "Where is my parcel?" },
  ]);
  const { notices, best } = await run("scsved", "logged", {
    valid,
    set: { "training.selectBy": "loss", "refinement.epochs": 3 },
  });
  const log = readLines(path("logged/log.jsonl"));
  expect(
    Object.keys(log.findLast(({ kind }) => kind === "step").terms)
      .sort()
      .join(" "),
  ).toBe(
    "adversary adversaryAccuracy discriminator discriminatorAccuracy fool gradientNorm kl loss reconstruction sentenceLevel wordLevel",
  );
  expect(best.terms.loss).toBe(
    Math.min(...log.filter(({ refining }) => refining).map(({ terms }) => terms.loss)),
  );
  expect((await readModel(path("logged"))).manifest).toMatchObject({
    meaningThreshold: 0.5,
    training: { steps: best.step },
  });
  expect(notices).toContain("50.0% of the validation sentences are also trained on");
  const report = readFileSync(path("logged/report.html"), "utf8");
  for (const part of [
    "<svg",
    "Sentence-level consistency",
    "iBLEU",
    "Latent 4",
    "&lt;script&gt;alert(1)",
  ])
    expect(report).toContain(part);
  expect(report).not.toContain("<script");
});

test("the manifest's language is told from the training text", async () => {
  const german = write("german.jsonl", [
    {
      source: "Wo ist mein Paket, und wann kommt es an?",
      target: "Wann bekomme ich meine Sendung?",
    },
  ]);
  await run("tcvae", "german", { train: [german], valid: german });
  expect((await readModel(path("german"))).manifest.language).toBe("de");
});

test("fine-tuning starts from the bundled model, learns the user's pairs, and keeps the credits", async () => {
  const set = {
    "training.epochs": 2,
    "training.direction": "forward",
    "training.learningRate": 1e-3,
  };
  await run("t5", "tuned", { from: "bundled", set });
  const losses = readLines(path("tuned/log.jsonl")).flatMap(({ kind, terms }) =>
    kind === "validation" ? [terms.loss] : [],
  );
  expect(losses.at(-1)).toBeLessThan(losses[0]);
  const [tuned, bundled] = [await readModel(path("tuned")), await readModel(BUNDLED_MODEL)];
  expect(tuned.tokenizer.definition).toEqual(bundled.tokenizer.definition);
  expect(tuned.manifest.training.data).toEqual([
    ...bundled.manifest.training.data,
    { name: "pairs.jsonl", licence: "not stated" },
  ]);

  await expect(run("scsved", "other", { from: "bundled", set })).rejects.toThrow("is a t5");
  await expect(
    run("t5", "other", { from: "bundled", set: { "model.frozenLayers": 2 } }),
  ).rejects.toThrow("cannot be set");
  await expect(run("t5", "tuned", { from: path("tuned"), set, overwrite: true })).rejects.toThrow(
    "would replace",
  );
});

test("patience ends a phase that has stopped improving", async () => {
  const set = {
    "training.epochs": 200,
    "training.patience": 1,
    "training.selectBy": "loss",
    "training.learningRate": 0.05,
  };
  const valid = write("other.jsonl", [{ source: "Zebras graze.", target: "Quick zebras jump." }]);
  const { finished, steps, best } = await run("tcvae", "patient", { set, valid });
  expect([finished, steps - best.step]).toEqual([true, 3]);
});

test("a model is never overwritten unasked, and a resume needs the same run", async () => {
  await run("tcvae", "guarded");
  const before = await outcome("guarded");
  await expect(run("tcvae", "guarded")).rejects.toThrow(/already holds.*--resume.*--overwrite/);
  await expect(
    run("tcvae", "guarded", { resume: true, set: { "loss.klFloor": 9 } }),
  ).rejects.toThrow("other settings: loss.klFloor");
  await expect(run("tcvae", "guarded", { resume: true, train: [data, data] })).rejects.toThrow(
    "other training or validation data",
  );
  await expect(
    run("tcvae", "guarded", { overwrite: true, train: [path("missing.jsonl")] }),
  ).rejects.toThrow(InputError);
  await expect(run("tcvae", "nowhere", { resume: true })).rejects.toThrow("nothing to resume");
  expect(await outcome("guarded")).toEqual(before);
  await run("tcvae", "guarded", { overwrite: true, set: { seed: 1 } });
  expect((await outcome("guarded")).best).not.toEqual(before.best);
});

test.runIf(engine.fastestPrecision === "float32")(
  "bfloat16 is refused on a CPU without it",
  async () => {
    await expect(
      run("scsved", "slow", { set: { "training.precision": "bfloat16" } }),
    ).rejects.toThrow("no instructions");
  },
);

test.runIf(engine.fastestPrecision === "bfloat16")(
  "a checkpoint resumes under the other precision",
  async () => {
    await run("tcvae", "precision", { stopAt: 2 });
    const { finished, notices } = await run("tcvae", "precision", {
      resume: true,
      set: { "training.precision": "bfloat16" },
    });
    expect(finished).toBe(true);
    expect(notices).toMatch(/Resuming tcvae at step 2.*bfloat16/);
  },
);

test("a loss that turns NaN stops the run and keeps the last good checkpoint", async () => {
  const set = {
    "training.learningRate": 1e30,
    "training.warmup": 0,
    "training.checkpointEvery": 1,
  };
  await expect(run("tcvae", "diverged", { set })).rejects.toThrow(
    /Training stopped at step 2: .*NaN.*last good checkpoint/,
  );
  const { weights, state } = await checkpointOf("diverged");
  expect(state.step).toBeLessThan(2);
  expect([...weights.values()].every(({ data }) => data.every(Number.isFinite))).toBe(true);
});

test("a save that fails leaves the checkpoint before it", async () => {
  await run("tcvae", "failing", { stopAt: 1 });
  mkdirSync(path("failing/checkpoint.safetensors.writing"));
  await expect(run("tcvae", "failing", { resume: true, stopAt: 2 })).rejects.toThrow();
  expect((await checkpointOf("failing")).state.step).toBe(1);
});

describe("the command", async () => {
  const settings = await tinySettings("tcvae", {
    "training.epochs": 30,
    "training.checkpointEvery": 1,
    longestOutput: 3,
  });
  const changes = Object.entries(settings).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const call = (out) => [
    "train",
    "tcvae",
    "--train",
    data,
    "--valid",
    data,
    "--out",
    path(out),
    "--set",
    ...changes,
  ];
  let unbroken: unknown;

  test.each([
    ["SIGINT", [130, null]],
    ["SIGKILL", [null, "SIGKILL"]],
  ])("goes on after %s as if nothing had happened", async (signal, ending) => {
    const child = spawn(process.execPath, [COMMAND, ...call(signal)], { stdio: "ignore" });
    const exit = once(child, "exit");
    while (!existsSync(path(`${signal}/manifest.json`)) && child.exitCode === null)
      await setTimeout(10);
    child.kill(signal);
    expect(await exit).toEqual(ending);
    // What a kill in the middle of saving leaves behind.
    writeFileSync(path(`${signal}/checkpoint.safetensors.writing`), "half");
    expect(otherwords([...call(signal), "--resume"]).status).toBe(0);
    unbroken ??= otherwords(call("unbroken")).status === 0 && (await outcome("unbroken"));
    expect(await outcome(signal)).toEqual(unbroken);
  });
});

describe("GloVe", () => {
  const vector = (value, width = 24) => Array(width).fill(value).join(" ");

  test("starts the embeddings of the words that it has", async () => {
    const file = write(
      "glove.txt",
      `\uFEFFzebra ${vector(9)}\r\nthe ${vector(3)}\r\nthe . . ${vector(7)}\r\n\r\nparcel ${vector(-2)}`,
    );
    const { notices } = await run("scsved-paper", "glove", {
      set: { "glove.file": file, "training.learningRate": 1e-9 },
      stopAt: 1,
    });
    const { weights, tokenizer } = await checkpointOf("glove");
    const startOf = (word) => weights.get("words.table").data[24 * tokenizer.model.vocab[word]];
    expect([startOf("the"), startOf("parcel")]).toEqual([3, -2]);
    expect(notices).toContain("GloVe has vectors for 2 of");
  });

  test("of the wrong width is an error that says so", async () => {
    const set = { "glove.file": write("narrow.txt", `zebra ${vector(1, 5)}\n`) };
    await expect(run("scsved-paper", "narrow", { set })).rejects.toThrow(
      /line 1: the vector has 5 values, but .* 24 wide/,
    );
    expect(existsSync(path("narrow"))).toBe(false);
  });

  test("is missed aloud by the paper's recipe", async () => {
    expect((await run("scsved-paper", "absent", { stopAt: 1 })).notices).toContain(
      "meant to start from GloVe",
    );
  });
});

test("an epoch has every pair once, in batches of like length, in both directions if asked", () => {
  const groups = Array.from({ length: 200 }, (_, row) => [
    Array(1 + (row % 5)).fill(row),
    [-row - 1],
  ]);
  const forward = batchesOf(pairsOf(groups, "forward", new Random(0)), 10, new Random(0));
  expect(
    forward
      .flat()
      .map(({ source }) => source[0])
      .sort((a, b) => a - b),
  ).toEqual([...groups.keys()]);
  expect(forward.map((batch) => new Set(batch.map(({ source }) => source.length)).size)).toEqual(
    Array(20).fill(1),
  );
  const reversed = batchesOf(pairsOf(groups, "random", new Random(0)), 10, new Random(0))
    .flat()
    .filter(({ source }) => source[0] < 0);
  expect(Math.abs(reversed.length - 100)).toBeLessThan(25);
  expect(pairsOf([[[1], [2], [3], [4]]], "forward", new Random(0))).toHaveLength(3);
});

test("the rate warms up, then decays", () => {
  const phase = { learningRate: 1, warmup: "20%", decay: "linear" };
  expect([0, 1, 2, 6, 9].map((step) => learningRate(phase, step, 10))).toEqual([
    0.5, 1, 1, 0.5, 0.125,
  ]);
  expect(learningRate({ ...phase, decay: "none" }, 9, 10)).toBe(1);
});

test("leastChange leaves out the pairs that change little, and says so", async () => {
  const { notices } = await run("tcvae", "changed", {
    set: { "training.leastChange": 0.7, "training.epochs": 1 },
  });
  const kept = PAIRS.filter(({ source, target }) => changeBetween(source, target) >= 0.7).length;
  expect(kept).toBeLessThan(PAIRS.length);
  expect(notices).toContain(`: ${kept} pairs`);
});

test("sampled softmax scores a batch's own tokens, and others that stand for all the rest", () => {
  const pairs = [{ source: [10, 11], target: [11, 50] }];
  engine.scope(() => {
    const { ids, offsets, target } = shortlistFor(engine.ops, pairs, 100, 8, new Random(0));
    const tokens = valuesOf(ids);
    expect(new Set(tokens).size).toBe(4 + 3 + 8);
    expect(valuesOf(target).map((place) => tokens[place])).toEqual([START, 11, 50, END]);
    expect(valuesOf(offsets).reduce((sum, offset) => sum + Math.exp(offset), 0)).toBeCloseTo(
      100,
      3,
    );
  });
});
