import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";

/** In milliseconds. A call that has waited this long gets a step, however much it has had. */
const LONGEST_WAIT = 3000;

interface Call {
  signal?: AbortSignal;
  /** The milliseconds that its steps have taken. */
  served: number;
  waitingSince: number;
}

/**
 * Shares the engine between calls a step at a time, where a step is one run of a graph. The call
 * that has had the least goes first, so a short one overtakes a long one that is under way.
 */
export class Scheduler {
  private readonly calls = new Set<Call>();
  private readonly current = new AsyncLocalStorage<Call>();
  private readonly waiting: (() => void)[] = [];
  private busy = false;
  private lastStepEnd = 0;

  async call<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const call = { signal, served: 0, waitingSince: performance.now() };
    this.calls.add(call);
    try {
      return await this.current.run(call, work);
    } finally {
      this.calls.delete(call);
      this.wake();
    }
  }

  /** Waits for the turn of the call that it is part of. Throws once that call is aborted. */
  async step<Result>(work: () => Promise<Result>): Promise<Result> {
    const call = this.current.getStore();
    if (!call) return work();
    // The engine blocks the event loop, so let new calls and aborts arrive first.
    await setImmediate();
    while (!call.signal?.aborted && (this.busy || this.next() !== call))
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    call.signal?.throwIfAborted();
    this.busy = true;
    const start = performance.now();
    try {
      return await work();
    } finally {
      this.lastStepEnd = performance.now();
      call.waitingSince = this.lastStepEnd;
      call.served += this.lastStepEnd - start;
      this.busy = false;
      this.wake();
    }
  }

  /** Work that needs no turn. Meanwhile the other calls do not wait for this one. */
  async aside<Result>(work: () => Promise<Result>): Promise<Result> {
    const call = this.current.getStore();
    if (!call) return work();
    const start = performance.now();
    this.calls.delete(call);
    this.wake();
    try {
      return await work();
    } finally {
      call.waitingSince = performance.now();
      call.served += call.waitingSince - start;
      this.calls.add(call);
    }
  }

  /** It depends on no clock, so that every waiting call finds the same one. */
  private next(): Call {
    const calls = [...this.calls];
    const overdue = calls.find(
      ({ waitingSince }) => this.lastStepEnd - waitingSince > LONGEST_WAIT,
    );
    return overdue ?? calls.reduce((least, call) => (call.served < least.served ? call : least));
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
