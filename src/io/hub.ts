import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  downloadFile,
  getHFHubCachePath,
  getRepoFolderName,
  HubApiError,
  modelInfo,
} from "@huggingface/hub";
import { EnvHttpProxyAgent, fetch as fetchWith, RetryAgent } from "undici";
import { InputError, messageOf, type Notify } from "../errors.js";
import { cachePath, HUB_NAME } from "./paths.js";
import { writeSafely } from "./write.js";

const LARGE_FILE_BYTES = 50e6;

/** The commits of the models that our recipes, defaults and docs name. */
const REVISIONS: Record<string, string> = {
  "cross-encoder/nli-deberta-v3-small": "fa2804872c3b4bd748f38c0185cc85775361e735",
  "google-t5/t5-small": "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
  "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
  "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
  "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
};

/** The hub could not be reached, and the cache does not have the file. */
export class OfflineError extends Error {}

const contentOf = (path: string): string | undefined =>
  existsSync(path) ? readFileSync(path, "utf8").trim() : undefined;

/** A model's folder in the cache that Hugging Face's own tools use. */
function storageOf(name: string): string {
  const { OTHERWORDS_CACHE, HF_HOME, HF_HUB_CACHE } = process.env;
  const root =
    OTHERWORDS_CACHE && !HF_HOME && !HF_HUB_CACHE ? cachePath("hub") : getHFHubCachePath();
  return join(root, getRepoFolderName({ type: "model", name }));
}

type Access = { hubUrl?: string; accessToken?: string; fetch: typeof fetch };

/** The hub's library requires an ETag, which we do not use and some mirrors omit for a range. */
function fetchThrough(dispatcher: RetryAgent): typeof fetch {
  return async (url, init) => {
    const response = await fetchWith(String(url), { ...(init as object), dispatcher });
    const headers = new Headers({ etag: "none", ...Object.fromEntries(response.headers) });
    return Object.defineProperty(response, "headers", { value: headers }) as unknown as Response;
  };
}

/** Calls the hub through any proxy, retrying on 429 and 503. Null if missing or private. */
async function askHub<Answer>(
  name: string,
  ask: (access: Access) => Promise<Answer>,
): Promise<Answer | null> {
  const { HF_HUB_OFFLINE = "", HF_ENDPOINT, HF_TOKEN, HF_TOKEN_PATH, HF_HOME } = process.env;
  const tokenPath = HF_TOKEN_PATH ?? join(HF_HOME ?? join(getHFHubCachePath(), ".."), "token");
  const dispatcher = new RetryAgent(new EnvHttpProxyAgent(), {
    statusCodes: [429, 503],
    errorCodes: [],
  });
  try {
    if (/^(1|true|yes|on)$/i.test(HF_HUB_OFFLINE)) throw new Error("HF_HUB_OFFLINE is set");
    return await ask({
      hubUrl: HF_ENDPOINT || undefined,
      accessToken: HF_TOKEN || contentOf(tokenPath),
      fetch: fetchThrough(dispatcher),
    });
  } catch (error) {
    if (error instanceof HubApiError && [401, 403, 404].includes(error.statusCode)) return null;
    // A disk error must not be reported as an OfflineError.
    if (error instanceof Error && "syscall" in error) throw error;
    const cause = messageOf((error as Error).cause ?? error);
    throw new OfflineError(
      `${name} is not in the cache and cannot be fetched (${cause}). ` +
        "Connect once, or name a folder that holds it.",
      { cause },
    );
  } finally {
    await dispatcher.destroy();
  }
}

/** An unpinned model stays at the commit first fetched, so that its files are consistent. */
async function revisionOf(name: string): Promise<string | undefined> {
  const path = join(storageOf(name), "refs", "main");
  const known = REVISIONS[name] ?? contentOf(path);
  if (known) return known;
  const info = await askHub(name, (access) =>
    modelInfo({ ...access, name, revision: "main", additionalFields: ["sha"] }),
  );
  if (!/^[0-9a-f]{40}$/.test(info?.sha ?? "")) return undefined;
  await writeSafely(path, String(info?.sha));
  return info?.sha;
}

/** A large file reports each tenth of its bytes. */
async function* withProgress(blob: Blob, file: string, notify: Notify): AsyncGenerator<Uint8Array> {
  const tenthsOf = (bytes: number): number => Math.floor((10 * bytes) / blob.size);
  let done = 0;
  for await (const chunk of blob.stream() as unknown as AsyncIterable<Uint8Array>) {
    const before = tenthsOf(done);
    done += chunk.length;
    if (blob.size >= LARGE_FILE_BYTES && tenthsOf(done) > before)
      notify(`${file}: ${10 * tenthsOf(done)}% of ${Math.round(blob.size / 1e6)} MB.`);
    yield chunk;
  }
}

/** The path of the first of `files` that exists in `name`, a folder or Hugging Face model. */
export async function modelFile(name: string, files: string[], notify: Notify): Promise<string> {
  const local = existsSync(name);
  if (!local && !HUB_NAME.test(name)) {
    throw new InputError(
      `"${name}" is neither a folder nor the name of a Hugging Face model, such as owner/model.`,
    );
  }
  const revision = local ? undefined : await revisionOf(name);
  const folder = revision ? join(storageOf(name), "snapshots", revision) : name;
  const cached = files.map((file) => join(folder, file)).find(existsSync);
  if (cached) return cached;
  for (const file of revision ? files : []) {
    const fetched = await askHub(name, async (access) => {
      const blob = await downloadFile({ ...access, repo: name, revision, path: file });
      if (!blob) return null;
      notify(`Downloading ${file} of ${name} into ${folder}.`);
      await writeSafely(join(folder, file), withProgress(blob, file, notify));
      return join(folder, file);
    });
    if (fetched) return fetched;
  }
  const hint = local ? "" : ", or is not a public model (a private one needs HF_TOKEN)";
  throw new InputError(`${name} has no ${files.join(" or ")}${hint}.`);
}
