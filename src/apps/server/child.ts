import { type ChildProcess, fork } from "node:child_process";
import type { Notify } from "../../errors.js";
import { packagePath } from "../../io/paths.js";
import type { Jobs } from "../../io/pool.js";
import type { Backend, ResultOf, Task } from "../../paraphrase/backend.js";
import { type Reply, RpcClient } from "../../paraphrase/remote.js";

export class WorkerDeath extends Error {}

export interface ChildOptions {
  model: string;
  judge?: string;
  device: "cpu" | "cuda";
  jobs?: Jobs;
  notify: Notify;
}

/** A model in a child process, which is started again when it is next needed if it dies. */
export class ChildBackend implements Pick<Backend, "run" | "dispose"> {
  private current: { child: ChildProcess; client: RpcClient } | undefined;

  constructor(private readonly options: ChildOptions) {}

  async run<Kind extends Task>(tasks: Kind[], signal?: AbortSignal): Promise<ResultOf<Kind>[]> {
    const client = this.client();
    await client.loaded;
    signal?.throwIfAborted();
    return client.run(tasks, signal);
  }

  async dispose(): Promise<void> {
    const child = this.current?.child;
    this.current = undefined;
    child?.kill("SIGKILL");
  }

  private client(): RpcClient {
    if (this.current) return this.current.client;
    const { model, judge, device, jobs, notify } = this.options;
    const child = fork(
      packagePath("dist/apps/server/worker.js"),
      [JSON.stringify({ model, judge, device, jobs })],
      {
        execArgv: [],
      },
    );
    // A send fails only if the child is dying, which the exit handler reports.
    const client = new RpcClient((call) => child.send(call, () => {}));
    const died = (cause: string): void => {
      client.die(new WorkerDeath(`The worker died (${cause}).`));
      if (this.current?.child !== child) return;
      this.current = undefined;
      notify(`The worker died (${cause}). The next request starts another.`);
    };
    child.on("message", (reply: Reply) => client.receive(reply));
    child.on("exit", (code, signal) => died(signal ?? `exit ${code}`));
    child.on("error", ({ message }) => died(message));
    this.current = { child, client };
    // Kill a child whose model failed to load.
    client.loaded.catch(() => (this.current?.child === child ? this.dispose() : undefined));
    return client;
  }
}
