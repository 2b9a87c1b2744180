import type { Backend, ResultOf, Task } from "../../paraphrase/backend.js";
import { TEXTS_PER_BATCH } from "../../paraphrase/paraphraser.js";
import { WorkerDeath } from "./child.js";

/** The most characters × count in a batch. It bounds how long one client waits on another. */
const WORK_PER_BATCH = 8000;
/** In the same unit: a request of a few sentences. */
const QUICK_WORK = 1000;
/** Each lane holds a batch in memory. */
const BULKY_LANES = 3;

export class QueueFull extends Error {}

/** One client's request. */
interface Job {
  tasks: Task[];
  signal: AbortSignal;
  results: ResultOf<Task>[];
  /** How many of its texts have gone into a batch. */
  taken: number;
  resolve(results: ResultOf<Task>[]): void;
  reject(error: unknown): void;
}

function workOf(task: Task): number {
  return "text" in task ? task.text.length * task.settings.count : task.source.length;
}

/** Keeps quick requests apart from bulky ones, so that they never wait for a bulky batch to end. */
export class Queue {
  private readonly quick: Lane;
  private readonly bulky: Lane[];

  /** `limit` is the most texts that may wait or be worked on. */
  constructor(
    backend: Pick<Backend, "run">,
    private readonly limit: number,
  ) {
    this.quick = new Lane(backend);
    this.bulky = Array.from({ length: BULKY_LANES }, () => new Lane(backend));
  }

  get size(): number {
    return [this.quick, ...this.bulky].reduce((sum, { size }) => sum + size, 0);
  }

  /** Once `signal` aborts, the texts that are not yet done are dropped. */
  async submit(tasks: Task[], signal: AbortSignal): Promise<ResultOf<Task>[]> {
    signal.throwIfAborted();
    if (tasks.length === 0) return [];
    // An idle server accepts any request, so that one larger than the limit can still run.
    if (this.size > 0 && this.size + tasks.length > this.limit) throw new QueueFull();
    const work = tasks.reduce((sum, task) => sum + workOf(task), 0);
    const [emptiest] = this.bulky.toSorted((a, b) => a.size - b.size);
    return (work <= QUICK_WORK ? this.quick : emptiest).submit(tasks, signal);
  }
}

/** Runs one batch at a time, of the texts of all its clients, taking from each in turn. */
class Lane {
  private readonly jobs = new Set<Job>();
  private running = false;

  constructor(private readonly backend: Pick<Backend, "run">) {}

  get size(): number {
    return [...this.jobs].reduce(
      (sum, { tasks, results }) => sum + tasks.length - results.length,
      0,
    );
  }

  submit(tasks: Task[], signal: AbortSignal): Promise<ResultOf<Task>[]> {
    return new Promise((resolve, reject) => {
      const job: Job = { tasks, signal, results: [], taken: 0, resolve, reject };
      signal.addEventListener("abort", () => this.fail(job, signal.reason));
      this.jobs.add(job);
      this.drain();
    });
  }

  private fail(job: Job, error: unknown): void {
    this.jobs.delete(job);
    job.reject(error);
  }

  private async drain(): Promise<void> {
    if (this.running) return;
    this.running = true;
    while (this.jobs.size > 0) {
      const batch = this.nextBatch();
      try {
        for (const [index, result] of (await this.work(batch)).entries()) {
          const { job } = batch[index];
          if (job.results.push(result) === job.tasks.length && this.jobs.delete(job))
            job.resolve(job.results);
        }
      } catch (error) {
        for (const { job } of batch) this.fail(job, error);
      }
    }
    this.running = false;
  }

  private nextBatch(): { job: Job; task: Task }[] {
    const batch = [];
    let work = 0;
    // Round robin: a served job is re-added at the end of the set, and so is iterated again.
    for (const job of this.jobs) {
      if (job.taken === job.tasks.length) continue;
      const task = job.tasks[job.taken];
      work += workOf(task);
      if (batch.length === TEXTS_PER_BATCH || (batch.length > 0 && work > WORK_PER_BATCH)) break;
      batch.push({ job, task });
      job.taken++;
      this.jobs.delete(job);
      this.jobs.add(job);
    }
    return batch;
  }

  /** Aborts once all the batch's clients have aborted. Retries once if the worker dies. */
  private async work(batch: { job: Job; task: Task }[]): Promise<ResultOf<Task>[]> {
    const stop = new AbortController();
    const signals = [...new Set(batch.map(({ job }) => job.signal))];
    const check = (): void => {
      if (signals.every(({ aborted }) => aborted)) stop.abort();
    };
    for (const signal of signals) signal.addEventListener("abort", check);
    const tasks = batch.map(({ task }) => task);
    try {
      return await this.backend.run(tasks, stop.signal);
    } catch (error) {
      if (!(error instanceof WorkerDeath)) throw error;
      return await this.backend.run(tasks, stop.signal);
    } finally {
      for (const signal of signals) signal.removeEventListener("abort", check);
    }
  }
}
