import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { afterAll, expect, test, vi } from "vitest";
import { InputError } from "../../src/errors.js";
import { modelFile, OfflineError } from "../../src/io/hub.js";
import { workspace } from "../support/files.js";

const { path, write } = workspace();
const requests = [];
const server = createServer((request, response) => {
  requests.push(request.url);
  if (request.url.endsWith("/whole.json")) response.end("content");
  else if (request.url.endsWith("/cut.json"))
    response.writeHead(200, { "content-length": 99 }).write("con", () => response.destroy());
  else response.writeHead(404).end();
}).listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => server.close());
vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
vi.stubEnv("HF_HUB_OFFLINE", "");
vi.stubEnv("OTHERWORDS_CACHE", path("cache"));

const fetchFile = (name, ...files) => modelFile(name, files, () => {});

test("a file is fetched once, and then comes from the cache", async () => {
  expect(readFileSync(await fetchFile("owner/model", "absent.json", "whole.json"), "utf8")).toBe(
    "content",
  );
  await fetchFile("owner/model", "absent.json", "whole.json");
  expect(requests).toEqual([
    "/owner/model/resolve/main/absent.json",
    "/owner/model/resolve/main/whole.json",
  ]);
});

test("a broken download leaves nothing in the cache", async () => {
  await expect(fetchFile("owner/model", "cut.json")).rejects.toThrow(OfflineError);
  expect(existsSync(path("cache/hub/owner/model/cut.json"))).toBe(false);
});

test("a folder is read as it is", async () => {
  const file = write("own/model.onnx", "");
  expect(await fetchFile(path("own"), "model.onnx")).toBe(file);
  await expect(fetchFile(path("own"), "whole.json")).rejects.toThrow("has no whole.json");
});

test.each(["owner/unknown", "not a name", "../up/out"])("%s is bad input", (name) =>
  expect(fetchFile(name, "absent.json")).rejects.toThrow(InputError),
);
