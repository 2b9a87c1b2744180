// The server's child process. Generation blocks its event loop, and a crash in native code ends only this process.

import { answerCalls } from "../../paraphrase/remote.js";
import { openBackend } from "../node.js";

const { model, ...options } = JSON.parse(process.argv[2]);
// A signal to the whole process group must leave it running while the server finishes its requests.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
process.on("disconnect", () => process.exit());
const loading = openBackend(model, options);
process.on(
  "message",
  answerCalls(loading, (reply) => process.send?.(reply)),
);
