// A Backend across a channel of messages: to a web worker, or to the server's child process.
import { InputError, messageOf } from "../errors.js";
import type { Manifest } from "../models/manifest.js";
import type { Backend, ResultOf, Task } from "./backend.js";

export type Call = { kind: "run"; id: number; tasks: Task[] } | { kind: "abort"; id: number };

/** Call 0 is the loading of the model. */
export type Reply =
  | { kind: "done"; id: number; value: Manifest | ResultOf<Task>[] }
  | { kind: "failed"; id: number; message: string; badInput: boolean };

const LOADING = 0;

/** The worker's end. It returns the function to which each incoming call is to be given. */
export function answerCalls(
  loading: Promise<Backend>,
  send: (reply: Reply) => void,
): (call: Call) => void {
  const running = new Map<number, AbortController>();
  const answer = (id: number, work: Promise<Manifest | ResultOf<Task>[]>): Promise<void> =>
    work.then(
      (value) => send({ kind: "done", id, value }),
      (error) =>
        send({
          kind: "failed",
          id,
          message: messageOf(error),
          badInput: error instanceof InputError,
        }),
    );
  answer(
    LOADING,
    loading.then(({ manifest }) => manifest),
  );
  return (call) => {
    if (call.kind === "abort") return running.get(call.id)?.abort();
    const stop = new AbortController();
    running.set(call.id, stop);
    const work = loading.then((backend) => backend.run(call.tasks, stop.signal));
    answer(call.id, work).finally(() => running.delete(call.id));
  };
}

/** The caller's end. Its owner passes it each reply, and tells it if the worker dies. */
export class RpcClient {
  readonly loaded: Promise<Manifest>;
  private readonly waiting = new Map<
    number,
    { resolve(value: never): void; reject(error: unknown): void }
  >();
  private lastId = LOADING;
  private death: Error | undefined;

  constructor(private readonly send: (call: Call) => void) {
    this.loaded = this.replyTo(LOADING);
  }

  async run<Kind extends Task>(tasks: Kind[], signal?: AbortSignal): Promise<ResultOf<Kind>[]> {
    if (this.death) throw this.death;
    const id = ++this.lastId;
    const abort = (): void => {
      this.waiting.get(id)?.reject(signal?.reason);
      this.send({ kind: "abort", id });
    };
    const reply = this.replyTo<ResultOf<Kind>[]>(id);
    this.send({ kind: "run", id, tasks });
    signal?.addEventListener("abort", abort);
    return reply.finally(() => signal?.removeEventListener("abort", abort));
  }

  receive(reply: Reply): void {
    const waiter = this.waiting.get(reply.id);
    if (reply.kind === "done") waiter?.resolve(reply.value as never);
    else waiter?.reject(reply.badInput ? new InputError(reply.message) : new Error(reply.message));
  }

  die(cause: Error): void {
    this.death = cause;
    for (const { reject } of this.waiting.values()) reject(cause);
  }

  private replyTo<Value>(id: number): Promise<Value> {
    const reply = new Promise<Value>((resolve, reject) =>
      this.waiting.set(id, { resolve, reject }),
    );
    return reply.finally(() => this.waiting.delete(id));
  }
}
