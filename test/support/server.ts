import { spawn } from "node:child_process";
import { once } from "node:events";
import { COMMAND } from "./files.js";

/** Runs `otherwords serve` on a free port of loopback. */
export async function startServer(flags = [], env = {}) {
  const child = spawn(process.execPath, [COMMAND, "serve", "--port", "0", ...flags], {
    env: { ...process.env, ...env },
  });
  const exited = once(child, "exit");
  let log = "";
  const url = await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      const found = /Listening on (\S+)/.exec(log);
      if (found) resolve(found[1]);
    });
    exited.then(() => reject(new Error(log)));
  });
  const stop = async () => {
    child.kill("SIGTERM");
    return (await exited)[0];
  };
  return { url, pid: child.pid, stop };
}
