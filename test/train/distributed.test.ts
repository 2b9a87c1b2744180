// Training in several processes. Adam's first moment after one step is the gradient, scaled.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { setUp } from "../../src/io/libtorch/setup.js";
import { readCheckpoint } from "../../src/train/checkpoint.js";
import { COMMAND, otherwords, workspace } from "../support/files.js";
import { largestGap, PAIRS, tinySettings } from "../support/models.js";

const { path, write } = workspace();
const data = write("pairs.jsonl", PAIRS);
const LAUNCH = ["--allow-run-as-root", "--oversubscribe", "-n", "2", process.execPath, COMMAND];
const checkpointOf = (out) => readCheckpoint(path(`${out}/checkpoint.safetensors`));

async function call(recipe, out, changes) {
  const settings = Object.entries(await tinySettings(recipe, { longestOutput: 4, ...changes }));
  const set = settings.map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return ["train", recipe, "--train", data, "--valid", data, "--out", path(out), "--set", ...set];
}

function together(parameters) {
  const { status, stderr } = spawnSync("mpirun", [...LAUNCH, ...parameters], { encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return stderr;
}

describe.skipIf(spawnSync("mpicxx", ["--version"]).status !== 0)("two processes", () => {
  beforeAll(() => setUp({ mpi: true }));

  test.each([7, 1])("get the gradients of one, for a batch of %i", async (rows) => {
    const step = {
      "training.steps": 1,
      "training.batchSize": rows,
      "training.sampledTokens": 20,
      "loss.klFullAt": 0,
    };
    expect(otherwords(await call("tcvae", `one${rows}`, step)).status).toBe(0);
    expect(together(await call("tcvae", `two${rows}`, step)).match(/in 2 processes/g)).toHaveLength(
      1,
    );
    const [one, two] = await Promise.all([`one${rows}`, `two${rows}`].map(checkpointOf));
    const gradients = ({ optimiser }) =>
      [...optimiser].flatMap(([name, { data }]) => (name.endsWith(".first") ? [...data] : []));
    expect(gradients(one).some((value) => Math.abs(value) > 1e-3)).toBe(true);
    expect(largestGap(gradients(one), gradients(two))).toBeLessThan(1e-6);
  });

  test("both stop when one is killed, and resume to the weights of an unbroken run", async () => {
    const settings = {
      "training.epochs": 12,
      "training.checkpointEvery": 2,
      "refinement.steps": 2,
    };
    const broken = await call("scsved", "broken", settings);
    const launcher = spawn("mpirun", [...LAUNCH, ...broken]);
    const log = [];
    for (const stream of [launcher.stdout, launcher.stderr])
      stream.on("data", (chunk) => log.push(chunk));
    await vi.waitUntil(() => existsSync(path("broken/manifest.json")), {
      timeout: 60_000,
      interval: 5,
    });
    spawnSync("pkill", ["-KILL", "-n", "-P", String(launcher.pid)]);
    expect((await once(launcher, "close"))[0]).not.toBe(0);
    expect(log.join("")).toMatch(/rank 1 .* signal 9/s);

    expect(together([...broken, "--resume"])).toMatch(/Resuming/);
    together(await call("scsved", "unbroken", settings));
    expect((await checkpointOf("broken")).weights).toEqual(
      (await checkpointOf("unbroken")).weights,
    );
  });
});
