import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { InputError } from "../../src/errors.js";
import { modelFile, OfflineError } from "../../src/io/hub.js";
import { workspace } from "../support/files.js";

const { path, write } = workspace();
const COMMIT = "a".repeat(40);
const requests = [];
let busy = true;

const server = createServer(({ url, headers }, response) => {
  requests.push({ url, token: headers.authorization, at: Date.now() });
  if (url.startsWith("/api/models/owner/model/"))
    return response.end(JSON.stringify({ sha: COMMIT }));
  if (url.endsWith("/busy.json") && busy) {
    busy = false;
    return response.writeHead(429, { "retry-after": 1 }).end();
  }
  if (!/\/(whole|cut|busy|secret|proxied)\.json$/.test(url)) return response.writeHead(404).end();
  if (headers.range) return response.writeHead(206, { "content-range": "bytes 0-0/7" }).end("c");
  if (!url.endsWith("/cut.json")) return response.end("content");
  response.writeHead(200, { "content-length": 7 }).write("con", () => response.destroy());
}).listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => server.close());

beforeEach(() => {
  requests.length = 0;
  const unset =
    "HF_HUB_OFFLINE HF_TOKEN HF_TOKEN_PATH HF_HUB_CACHE HUGGINGFACE_HUB_CACHE http_proxy HTTP_PROXY no_proxy NO_PROXY";
  for (const name of unset.split(" ")) vi.stubEnv(name, undefined);
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("HF_HOME", path("home"));
});

const fetchFile = (name, ...files) => modelFile(name, files, () => {});
const cached = (file) => path(`home/hub/models--owner--model/snapshots/${COMMIT}/${file}`);

test("a file is fetched once into Hugging Face's cache, and then needs no network", async () => {
  expect(await fetchFile("owner/model", "absent.json", "whole.json")).toBe(cached("whole.json"));
  expect(readFileSync(cached("whole.json"), "utf8")).toBe("content");
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  expect(await fetchFile("owner/model", "absent.json", "whole.json")).toBe(cached("whole.json"));
  await expect(fetchFile("owner/model", "other.json")).rejects.toThrow(OfflineError);
});

test("a model that we name is fetched at its pinned commit", async () => {
  await fetchFile("google-t5/t5-small", "whole.json");
  expect(new Set(requests.map(({ url }) => url))).toEqual(
    new Set(["/google-t5/t5-small/resolve/df1b051c49625cf57a3d0d8d3863ed4d13564fe4/whole.json"]),
  );
});

test("a saved token is sent", async () => {
  write("home/token", "hf_saved\n");
  await fetchFile("owner/model", "secret.json");
  expect(new Set(requests.map(({ token }) => token))).toEqual(new Set(["Bearer hf_saved"]));
});

test("after a 429 it waits as asked, and tries again", async () => {
  expect(await fetchFile("owner/model", "busy.json")).toBe(cached("busy.json"));
  const [refused, retried] = requests.filter(({ url }) => url.endsWith("busy.json"));
  expect(retried.at - refused.at).toBeGreaterThan(900);
});

test("a proxy is used", async () => {
  const asked = [];
  const proxy = createServer().on("connect", ({ url }, client) => {
    asked.push(url);
    const hub = connect(server.address().port, "127.0.0.1", () =>
      client.write("HTTP/1.1 200 OK\r\n\r\n"),
    );
    for (const socket of [client, hub]) socket.on("error", () => {});
    client.pipe(hub).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  vi.stubEnv("HTTP_PROXY", `http://127.0.0.1:${proxy.address().port}`);
  expect(await fetchFile("owner/model", "proxied.json")).toBe(cached("proxied.json"));
  expect(asked).toContain(`127.0.0.1:${server.address().port}`);
});

test("a broken download leaves nothing in the cache", async () => {
  await expect(fetchFile("owner/model", "cut.json")).rejects.toThrow(OfflineError);
  expect(existsSync(cached("cut.json"))).toBe(false);
});

test("a folder is read as it is", async () => {
  const file = write("own/model.onnx", "");
  expect(await fetchFile(path("own"), "model.onnx")).toBe(file);
  await expect(fetchFile(path("own"), "whole.json")).rejects.toThrow("has no whole.json");
});

test.each(["owner/unknown", "not a name", "../up/out"])("%s is bad input", (name) =>
  expect(fetchFile(name, "absent.json")).rejects.toThrow(InputError),
);
