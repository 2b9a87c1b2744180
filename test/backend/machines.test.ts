import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { TorchOps } from "../../src/backend/torch/ops.js";
import { findLibtorch, lackOfWheel } from "../../src/io/libtorch/find.js";
import { gpuFor } from "../../src/io/libtorch/gpus.js";
import { packagePath } from "../../src/io/paths.js";
import { launchedRank } from "../../src/train/distributed/launcher.js";
import { workspace } from "../support/files.js";
import { engine, valuesOf } from "../support/models.js";

const { path, write, compiled } = workspace();

test("a worker thread switches off the telemetry of the whole process", () => {
  const module = JSON.stringify(pathToFileURL(compiled("backend/onnx/telemetry.ts")));
  write("worker.mjs", `await (await import(${module})).switchOffTelemetry();`);
  const main = write(
    "main.mjs",
    `import { Worker } from "node:worker_threads";
    new Worker(new URL("worker.mjs", import.meta.url))
      .on("exit", (code) => console.log(code, process.env.ORT_DISABLE_TELEMETRY));`,
  );
  const { stdout, stderr } = spawnSync(process.execPath, [main], { env: {}, encoding: "utf8" });
  expect([stdout, stderr]).toEqual(["0 1\n", ""]);
});

test("each of a machine's processes takes a visible GPU of its own", () => {
  const listing = "GPU-a, 9.0\nGPU-b, 8.6\n";
  const { localRank } = launchedRank({
    PMIX_RANK: "5",
    SLURM_STEP_NUM_TASKS: "8",
    SLURM_LOCALID: "1",
  });
  expect(gpuFor(localRank, listing, undefined)).toEqual({ id: "GPU-b", bfloat16: true });
  expect([0, 1, 2].map((rank) => gpuFor(rank, listing, "3, 5").id)).toEqual(["3", "5", "3"]);
  expect(gpuFor(0, "GPU-t4, 7.5\n", undefined).bfloat16).toBe(false);
  expect(() => gpuFor(0, listing, "")).toThrow(/no GPU is visible/);
});

test("an LSTM with its weights in one buffer, as cuDNN takes them, gives the same states", () => {
  const { ops, heap } = engine;
  const cuda = new TorchOps(heap, "cuda", (work) => work());
  cuda.zeros = (shape) => ops.zeros(shape);
  const [plain, flat] = engine.scope(() => {
    const filled = (...shape) => {
      const length = shape.reduce((all, size) => all * size);
      return ops.constant({ data: Float32Array.from({ length }, (_, at) => Math.sin(at)), shape });
    };
    const weights = { width: 2, input: filled(8, 3), hidden: filled(8, 2), bias: filled(8) };
    return [ops, cuda].map((one) => valuesOf(one.lstm(filled(2, 4, 3), weights)));
  });
  expect(flat).toEqual(plain);
});

test("a machine without a wheel, and a libtorch with the old ABI, are told the remedy", () => {
  expect(lackOfWheel("darwin x64", "3.12")).toMatch(/conda-forge libtorch/);
  expect(lackOfWheel("linux x64", "3.9")).toMatch(/3\.10 or later/);
  expect(lackOfWheel("darwin arm64", "3.10")).toBeUndefined();
  write("old/share/cmake/Torch/TorchConfig.cmake", 'set(FLAGS "-D_GLIBCXX_USE_CXX11_ABI=0")');
  expect(() => findLibtorch("cpu", path("old"), () => {})).toThrow(/Name 2\.7 or later/);
});

test.each(["NOTICES.txt", "worker.js"])(
  "%s credits the models and the bundled libraries",
  (file) => {
    const text = readFileSync(packagePath("dist/web", file), "utf8");
    for (const notice of [
      "t5-small",
      "nli-deberta",
      "Apache License",
      "Microsoft Corporation",
      "zod",
    ])
      expect(text.includes(notice), notice).toBe(true);
  },
);
