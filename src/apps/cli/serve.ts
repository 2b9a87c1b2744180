import { once } from "node:events";
import { Command } from "commander";
import { InputError } from "../../errors.js";
import { BUNDLED_MODEL } from "../../io/folder.js";
import { wholeModelFolder } from "../../io/whole-model.js";
import { isLoopback } from "../server/origins.js";
import type { ServeOptions } from "../server/serve.js";
import { type ModelFlags, withModelOptions } from "./paraphrase-options.js";
import { deviceOption, jobsOption, notify, repeated, wholeNumber } from "./terminal.js";

type ServeFlags = Pick<ServeOptions, "host" | "port" | "queue" | "allow"> & ModelFlags;

async function run({ model = BUNDLED_MODEL, prefix, ...flags }: ServeFlags): Promise<void> {
  const token = process.env.OTHERWORDS_TOKEN?.trim();
  // An empty token is probably a secret that failed to load, so it must not disable auth.
  if (token === "")
    throw new InputError("OTHERWORDS_TOKEN is empty. Give it a value, or unset it.");
  const { serve } = await import("../server/serve.js");
  const server = await serve({
    ...flags,
    model: await wholeModelFolder(model, notify, prefix),
    token,
    notify,
  });
  const stopped = Promise.race(["SIGTERM", "SIGINT"].map((signal) => once(process, signal)));
  notify(`Listening on ${server.url}`);
  if (!token && !isLoopback(flags.host))
    notify(
      "Warning: anyone who can reach this address may use it. " +
        "Set OTHERWORDS_TOKEN to require a token.",
    );
  await stopped;
  notify("Finishing the requests under way.");
  await server.close();
}

export function serveCommand(): Command {
  return withModelOptions(new Command("serve"))
    .description(
      "answer /v1/paraphrase and /v1/compare, and offer the playground; " +
        "OTHERWORDS_TOKEN sets a bearer token",
    )
    .option("--port <n>", "0 picks a free one", wholeNumber(0, 65535), 8080)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--allow <name>", "a host name or origin that may reach it; repeatable", repeated)
    .option("--queue <n>", "the most texts that may wait", wholeNumber(1), 1024)
    .addOption(deviceOption())
    .addOption(jobsOption())
    .action(run);
}

export function playgroundCommand(): Command {
  return withModelOptions(new Command("playground"))
    .description("write the playground page, with its models, for a static host")
    .requiredOption("--out <dir>", "the folder to write")
    .option("--overwrite", "replace the page in --out")
    .action(
      async ({
        model = BUNDLED_MODEL,
        prefix,
        ...flags
      }: ModelFlags & { out: string; overwrite?: boolean }) => {
        await (await import("../server/playground.js")).writePlayground({
          model: await wholeModelFolder(model, notify, prefix),
          ...flags,
        });
        notify(`Wrote ${flags.out}.`);
      },
    );
}
