import { type ChildProcess, fork } from "node:child_process";
import type { Notify } from "../../errors.js";
import { packagePath } from "../../io/paths.js";
import type { Request } from "../../paraphrase/options.js";
import type { Backend } from "../../paraphrase/paraphraser.js";
import { Caller, type Reply } from "../../paraphrase/remote.js";
import type { ParaphraseResult } from "../../paraphrase/result.js";

export class WorkerDeath extends Error {}

export interface ChildOptions {
  model: string;
  device: "cpu" | "cuda";
  notify: Notify;
}

/** A model in a child process, which is started again when it is next needed if it dies. */
export class ChildBackend implements Pick<Backend, "run" | "dispose"> {
  private current: { child: ChildProcess; caller: Caller } | undefined;

  constructor(private readonly options: ChildOptions) {}

  async run(requests: Request[], signal?: AbortSignal): Promise<ParaphraseResult[]> {
    const caller = this.caller();
    await caller.loaded;
    signal?.throwIfAborted();
    return caller.run(requests, signal);
  }

  async dispose(): Promise<void> {
    const child = this.current?.child;
    this.current = undefined;
    child?.kill("SIGKILL");
  }

  private caller(): Caller {
    if (this.current) return this.current.caller;
    const { model, device, notify } = this.options;
    const child = fork(packagePath("dist/apps/server/worker.js"), [model, device], {
      execArgv: [],
    });
    // A message that cannot be sent means that the child is dying, which its exit reports.
    const caller = new Caller((call) => child.send(call, () => {}));
    const died = (cause: string): void => {
      caller.die(new WorkerDeath(`The worker died (${cause}).`));
      if (this.current?.child !== child) return;
      this.current = undefined;
      notify(`The worker died (${cause}). The next request starts another.`);
    };
    child.on("message", (reply: Reply) => caller.receive(reply));
    child.on("exit", (code, signal) => died(signal ?? `exit ${code}`));
    child.on("error", ({ message }) => died(message));
    this.current = { child, caller };
    // One that could not load its model is of no further use.
    caller.loaded.catch(() => (this.current?.child === child ? this.dispose() : undefined));
    return caller;
  }
}
