import { cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { exportModel, train } from "../../src/apps/train.js";
import { openSession } from "../../src/backend/onnx/runner.js";
import { Paraphraser } from "../../src/index.js";
import { BUNDLED_MODEL } from "../../src/io/folder.js";
import { loadRuntime } from "../../src/io/runtime.js";
import { otherwords, parseLines, workspace } from "../support/files.js";
import { PAIRS, tinySettings } from "../support/models.js";

const { path, write } = workspace();
const PASSWORD = "How do I reset my password?";

function expectRefusal({ status, stdout, stderr }, message, expectedStatus = 2) {
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(message)]);
  expect([status, stdout]).toEqual([expectedStatus, ""]);
}

describe("paraphrase", () => {
  test("prints results only, and needs no compiler, Python or cache", async () => {
    const { status, stdout, stderr } = otherwords([PASSWORD], {
      env: { PATH: "", OTHERWORDS_CACHE: path("untouched") },
    });
    const { paraphrases } = await (await Paraphraser.load()).paraphrase(PASSWORD);
    expect([status, stdout, stderr]).toEqual([
      0,
      paraphrases.map(({ text }) => `${text}\n`).join(""),
      "",
    ]);
    expect(existsSync(path("untouched"))).toBe(false);
  });

  test("gives a line of JSON for each line of input, a blank one too", () => {
    const { status, stdout } = otherwords(["paraphrase", "--json", "-n", "1"], {
      input: `\uFEFF${PASSWORD}\r\n\r\nWhere\u2028is\rit?`,
    });
    expect(status).toBe(0);
    expect(
      parseLines(stdout).map(({ source, shortfall }) => [source, shortfall?.reason === "no-words"]),
    ).toEqual([
      [PASSWORD, false],
      ["", true],
      ["Where\u2028is\rit?", false],
    ]);
  });

  test("tells of a shortfall on standard error, and succeeds", () => {
    expect(otherwords(["?!"])).toMatchObject({
      status: 0,
      stdout: "",
      stderr: expect.stringContaining("has no words"),
    });
  });

  test.each([
    [[PASSWORD, "-n", "0"], "", /from 1 to 100/],
    [[PASSWORD, "--decoder", "best"], "", /greedy, beam, sample/],
    [[PASSWORD, "--unheard-of"], "", /unknown option/],
    [[], Buffer.from("caf\xe9\n", "latin1"), /Line 1 .* not UTF-8/],
    [[], "a".repeat(500_000), /Line 1 .* limit/],
  ])("refuses %j", (parameters, input, message) =>
    expectRefusal(otherwords(parameters, { input }), message),
  );
});

describe("a bad model folder gets one line", () => {
  const edited = (change) => (bytes) => JSON.stringify({ ...JSON.parse(bytes), ...change });
  test.each([
    ["manifest.json", edited({ format: 99 }), /has format 99.*Upgrade/],
    ["manifest.json", edited({ longestInput: "many" }), /damaged: longestInput/],
    ["manifest.json", edited({ architecture: "gpt" }), /Unknown architecture "gpt"/],
    [
      "manifest.json",
      (bytes) => String(bytes).replace('"decoderLayers": 6', '"decoderLayers": 7'),
      /do not fit its settings/,
    ],
    ["manifest.json", (bytes) => bytes.subarray(0, 50), /manifest.json is damaged/],
    ["tokenizer.json", () => "{}", /tokenizer.json is damaged/],
    ["weights.safetensors", () => "", /weights.safetensors is damaged/],
    ["weights.safetensors", (bytes) => bytes.subarray(0, -9), /weights.safetensors is damaged/],
    ["weights.safetensors", (bytes) => bytes.with(-9, bytes.at(-9) ^ 1), /checksum/],
  ])("%s, case %#", (file, damage, message) => {
    cpSync(BUNDLED_MODEL, path("damaged"), { recursive: true });
    write(`damaged/${file}`, damage(readFileSync(path(`damaged/${file}`))));
    expectRefusal(otherwords([PASSWORD, "--model", path("damaged")]), message);
  });

  test("and so does a missing one", () =>
    expectRefusal(otherwords(["info", "--model", path("absent")]), /no such file/));
});

describe("train refuses bad input in one line", () => {
  const data = write("pairs.jsonl", PAIRS);
  const call = (recipe, file, ...more) =>
    otherwords([
      "train",
      recipe,
      "--train",
      file,
      "--valid",
      data,
      "--out",
      path("refused"),
      ...more,
    ]);
  test.each([
    [["tcvae", write("empty.jsonl", "")], /is empty/],
    [["tcvae", write("broken.jsonl", "{\n")], /line 1: it is not valid JSON/],
    [["tcvae", path("gone.jsonl")], /no such file/],
    [["tcvae", data, "--set", "training.epocs=3"], /unknown setting "training.epocs"/],
    [["tcvae", data, "--set", "model.heads=7"], /multiple of heads/],
    [["tcvae", data, "--set", "model.depth=2"], /unknown setting "model.depth"/],
    [["tcvae", data, "--set", "epochs"], /key=value/],
    [["tcave", data], /Unknown recipe "tcave".*tcvae/],
    [[write("broken.yaml", "extends: tcvae\nmodel: [1\n"), data], /not valid YAML.*line/],
  ])("case %#", (parameters, message) => {
    expectRefusal(call(...parameters), message);
    expect(existsSync(path("refused"))).toBe(false);
  });
});

describe("setup", () => {
  const env = { OTHERWORDS_CACHE: path("cache"), LIBTORCH: "" };
  test("names the remedy for a missing compiler before it downloads anything", () => {
    expectRefusal(
      otherwords(["setup"], { env: { ...env, CXX: "no-such-compiler" } }),
      /needs a C\+\+20 compiler.*install/,
      1,
    );
  });
  test("refuses a folder that is no libtorch", () => {
    expectRefusal(otherwords(["setup", "--libtorch", path("")], { env }), /is not a libtorch/);
  });
});

test("info describes the model and the engine", () => {
  const { manifest, engine } = JSON.parse(otherwords(["info", "--json"]).stdout);
  expect(manifest).toMatchObject({
    format: 1,
    language: "en",
    quantisation: "int8-rows-7bit-standardised",
  });
  expect(engine).toBe("native");
  expect(otherwords(["info"]).stdout).toMatch(/data .*Tatoeba/);
});

test("an int8 export is smaller, paraphrases as its source does, and its graphs open", async () => {
  const data = write("own.jsonl", PAIRS);
  await train({
    recipe: "scsved",
    train: [data],
    valid: data,
    out: path("run"),
    set: await tinySettings("scsved", { "training.epochs": 2 }),
  });
  expect(
    otherwords(["export", path("run"), "--out", path("small"), "--int8", "--onnx"]).status,
  ).toBe(0);
  const sizeOf = (folder) => statSync(path(`${folder}/weights.safetensors`)).size;
  expect(sizeOf("small")).toBeLessThan(sizeOf("run") / 2);
  const [float, int8] = ["run", "small"].map((folder) =>
    JSON.parse(otherwords([PASSWORD, "--raw", "--json", "--model", path(folder)]).stdout),
  );
  expect(int8).toEqual(float);
  expect(int8.paraphrases[0].meaning).toEqual(expect.any(Number));
  for (const [graph, input] of [
    ["encode", "source"],
    ["step", "tokens"],
    ["judge", "first"],
  ]) {
    expect(
      (await openSession(await loadRuntime(), readFileSync(path(`small/${graph}.onnx`))))
        .inputNames,
    ).toContain(input);
  }
  await expect(exportModel(path("run"), path("small"))).rejects.toThrow("--overwrite");
});
