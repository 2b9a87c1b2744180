import { execFileSync } from "node:child_process";
import { afterAll, describe, expect, test, vi } from "vitest";
import { Queue } from "../../src/apps/server/queue.js";
import { paraphraseSettings } from "../../src/paraphrase/options.js";
import { otherwords, parseLines } from "../support/files.js";
import { startServer } from "../support/server.js";

const TEXTS = ["How can I learn to swim?", "", "The shop closes early on Friday."];
const MANY = Array.from({ length: 40 }, (_, row) => `Where is my parcel number ${row}?`);

describe("the server", async () => {
  const server = await startServer(["--queue", "40"], { OTHERWORDS_TOKEN: "sesame" });
  afterAll(() => server.stop());

  const post = (body, { token = "sesame", signal, route = "paraphrase" } = {}) =>
    fetch(`${server.url}/v1/${route}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: typeof body === "string" ? body : JSON.stringify(body),
      signal,
    });
  const queued = async () => (await (await fetch(`${server.url}/health`)).json()).queued;
  const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });
  const busy = () => until(async () => expect(await queued()).toBeGreaterThan(0));

  test("listens on loopback, and gives clients at once what the command gives", async () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    // The command blocks this process, so it goes first: an open connection would time out unnoticed.
    const printed = ["2", "1"].map(
      (count) => otherwords(["--json", "-n", count], { input: TEXTS.join("\n") }).stdout,
    );
    const answers = await Promise.all(
      [2, 1].map(async (count) => (await post({ texts: TEXTS, count })).json()),
    );
    expect(answers).toEqual(printed.map((lines) => ({ results: parseLines(lines) })));
  });

  test("compares pairs as the command does", async () => {
    const [source, target] = [TEXTS[2], "The shop opens early on Friday."];
    const printed = otherwords(["compare", "--json", source, target]).stdout;
    const response = await post({ pairs: [{ source, target }] }, { route: "compare" });
    expect(await response.json()).toEqual({ results: parseLines(printed) });
  });

  test.each([
    [{ pairs: [{ source: "Hi." }] }, { route: "compare" }, 400, "bad-request"],
    [{ pairs: [] }, { route: "compare", token: "guess" }, 401, "unauthorised"],
    ["{", {}, 400, "bad-request"],
    [{ texts: ["Hi."], cuont: 2 }, {}, 400, "bad-request"],
    [{ texts: ["Hi."], style: "pirate" }, {}, 400, "bad-request"],
    [{ texts: ["Hi."], count: 1000 }, {}, 400, "bad-request"],
    [{ texts: ["Hi."] }, { token: "guess" }, 401, "unauthorised"],
    [{ texts: ["a".repeat(1_000_000)] }, {}, 413, "too-large"],
  ])("refuses a bad request (%#)", async (body, options, status, reason) => {
    const response = await post(body, options);
    expect([response.status, (await response.json()).error.reason]).toEqual([status, reason]);
  });

  test("refuses a page of another site", async () => {
    const headers = { origin: "https://other.example", authorization: "Bearer sesame" };
    const response = await fetch(`${server.url}/v1/paraphrase`, {
      method: "POST",
      headers,
      body: "{}",
    });
    expect([response.status, (await response.json()).error.reason]).toEqual([403, "forbidden"]);
  });

  test("answers one sentence while a long text is under way", async () => {
    const leave = new AbortController();
    const texts = [Array(50).fill(MANY.join(" ")).join(" ")];
    const long = post({ texts }, { signal: leave.signal }).catch(({ name }) => name);
    await busy();
    expect((await post({ texts: [TEXTS[0]] })).status).toBe(200);
    leave.abort();
    expect(await long).toBe("AbortError");
    await until(async () => expect(await queued()).toBe(0));
  });

  test("describes itself", async () => {
    const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
    const { schema } = paths["/v1/paraphrase"].post.requestBody.content["application/json"];
    expect([schema.required, schema.properties.count.maximum]).toEqual([["texts"], 100]);
  });

  test("answers 503 while its queue is full, and drops the work of a client that leaves", async () => {
    const leave = new AbortController();
    const first = post({ texts: MANY, count: 100 }, { signal: leave.signal }).catch(
      ({ name }) => name,
    );
    await busy();
    expect((await post({ texts: MANY })).status).toBe(503);
    leave.abort();
    expect(await first).toBe("AbortError");
    await until(async () => expect(await queued()).toBe(0));
  });

  test("survives the death of its worker, and still answers the request", async () => {
    const pending = post({ texts: MANY.slice(0, 8) });
    await busy();
    process.kill(Number(execFileSync("pgrep", ["-P", String(server.pid)])), "SIGKILL");
    expect((await (await pending).json()).results).toHaveLength(8);
  });

  test("finishes its requests on SIGTERM", async () => {
    const pending = post({ texts: MANY.slice(0, 8) });
    await busy();
    const stopping = server.stop();
    expect((await (await pending).json()).results).toHaveLength(8);
    expect(await stopping).toBe(0);
  });
});

test("the queue batches clients together, and never runs the texts of one that has left", async () => {
  const batches = [];
  const run = async (requests) =>
    batches.push(requests.map(({ text }) => text)) && requests.map(({ text }) => text);
  const queue = new Queue({ run }, 100);
  const [stay, leave] = [new AbortController(), new AbortController()];
  const submit = (texts, { signal }) =>
    queue
      .submit(
        texts.map((text) => ({ text, settings: paraphraseSettings.parse({}) })),
        signal,
      )
      .catch(() => "left");
  const answers = [
    submit(["a"], stay),
    submit(["b", "c"], stay),
    submit(["x"], leave),
    submit(["d"], stay),
  ];
  leave.abort();
  expect(await Promise.all(answers)).toEqual([["a"], ["b", "c"], "left", ["d"]]);
  expect(batches).toEqual([["a"], ["b", "d", "c"]]);
});
