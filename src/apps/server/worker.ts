// The server's child process: generation blocks the event loop, and native code may crash.

import type { Backend } from "../../paraphrase/backend.js";
import { answerCalls } from "../../paraphrase/remote.js";
import { openBackend } from "../node.js";
import { Scheduler } from "./scheduler.js";

const { model, ...options } = JSON.parse(process.argv[2]);
// Ignore signals to the process group, so that the server can finish its requests.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
process.on("disconnect", () => process.exit());
const scheduler = new Scheduler();
const loading = openBackend(model, options, {
  step: (work) => scheduler.step(work),
  aside: (work) => scheduler.aside(work),
}).then(
  (backend): Backend => ({
    ...backend,
    run: (tasks, signal) => scheduler.call(() => backend.run(tasks, signal), signal),
  }),
);
process.on(
  "message",
  answerCalls(loading, (reply) => process.send?.(reply)),
);
