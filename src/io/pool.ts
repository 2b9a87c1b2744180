// Spreads bulk work over processes, which use cores better than the threads of one engine do.
import { totalmem } from "node:os";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Tinypool } from "tinypool";
import { z } from "zod";
import { groupsOf } from "../backend/buckets.js";
import { threadsAllowed } from "../backend/cores.js";
import type { Schedule } from "../backend/runner.js";
import {
  type Draw,
  type GenerateOptions,
  type Generation,
  TextGenerator,
} from "../generation/text-generator.js";
import type { Manifest } from "../models/manifest.js";
import type { Judge } from "../scoring/judge.js";
import { packagePath } from "./paths.js";
import type { StoredModel } from "./stored-model.js";

/** How many processes to use. `auto` is one for each core, as far as memory allows. */
export type Jobs = number | "auto";
export const MOST_JOBS = 256;
export const jobsSetting = z.int().min(1).max(MOST_JOBS).or(z.literal("auto"));

/** A model, as a worker finds it again. */
export interface ModelPlace {
  folder: string;
  manifest: Manifest;
}

/** Work on fewer sources is done before the workers would have started. */
const SOURCES_WORTH_STARTING = 24;
const SHARES_PER_JOB = 2;
const IDLE_MILLISECONDS = 30_000;
/** A worker's peak is about this, and this many bytes for each weight. */
const WORKER_BYTES = { fixed: 250e6, perWeight: 4 };

/** The jobs that `auto` stands for. They take at most a third of the memory. */
export function jobsThatFit(cores: number, weights: number, memory: number): number {
  const each = WORKER_BYTES.fixed + WORKER_BYTES.perWeight * weights;
  return Math.max(1, Math.min(cores, Math.floor(memory / 3 / each)));
}

/** Up to `count` runs of indices with about equal text, longest first. No source is split. */
export function sharesOf(sources: string[], count: number): number[][] {
  const groups = groupsOf([...sources.keys()], (index) => sources[index]).sort(
    ([a], [b]) => sources[b].length - sources[a].length,
  );
  const sizeOf = (group: number[]): number => group.length * (1 + sources[group[0]].length);
  const total = groups.reduce((sum, group) => sum + sizeOf(group), 0);
  let done = 0;
  const shares = groupsOf(groups, (group) => {
    const share = Math.floor((done / total) * count);
    done += sizeOf(group);
    return share;
  });
  return shares.map((share) => share.flat());
}

/** A row's result depends on no other row, so it is the same here and in any worker. */
export class Pool {
  private workers: Promise<Tinypool> | undefined;
  private weights = 0;

  /** `aside` wraps each wait for the workers. */
  constructor(
    private readonly jobs: Jobs,
    private readonly aside: Schedule = (work) => work(),
  ) {}

  generator(folder: string, stored: StoredModel, local: TextGenerator): TextGenerator {
    const model = this.add(folder, stored);
    const pool = this;
    return new (class extends TextGenerator {
      override async generate(draws: Draw[], options: GenerateOptions): Promise<Generation[][]> {
        const sources = draws.map(({ text }) => text);
        if (!(await pool.pays(sources))) return local.generate(draws, options);
        const { signal, ...search } = options;
        return pool.spread("generate", { ...model, search }, draws, sources, signal);
      }
    })(local.network, local.tokenizer, local.limits);
  }

  judge(folder: string, stored: StoredModel, local: Judge): Judge {
    const model = this.add(folder, stored);
    return {
      thresholds: local.thresholds,
      candidateThresholds: local.candidateThresholds,
      fits: (text) => local.fits(text),
      score: async (pairs, signal) => {
        const sources = pairs.map(([source]) => source);
        return (await this.pays(sources))
          ? this.spread("score", model, pairs, sources, signal)
          : local.score(pairs, signal);
      },
    };
  }

  /** How many workers there may be for the models added so far. With none, the work is local. */
  get count(): number {
    if (this.weights === 0) return 1;
    const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    return this.jobs === "auto" ? jobsThatFit(threadsAllowed(), this.weights, memory) : this.jobs;
  }

  async dispose(): Promise<void> {
    await (await this.workers)?.destroy();
    this.workers = undefined;
  }

  private add(folder: string, { manifest, weights }: StoredModel): ModelPlace {
    for (const { data } of weights.values()) this.weights += data.length;
    return { folder: resolve(folder), manifest };
  }

  /** Running workers get all but a lone source, which one engine's threads finish sooner. */
  private async pays(sources: string[]): Promise<boolean> {
    const running = (await this.workers)?.threads.length;
    return new Set(sources).size >= (running ? 2 : SOURCES_WORTH_STARTING) && this.count > 1;
  }

  private async start(): Promise<Tinypool> {
    const { Tinypool } = await import("tinypool");
    const threads = Math.max(1, Math.floor(threadsAllowed() / this.count));
    const workers = new Tinypool({
      filename: pathToFileURL(packagePath("dist/io/pool-worker.js")).href,
      runtime: "child_process",
      minThreads: 0,
      maxThreads: this.count,
      idleTimeout: IDLE_MILLISECONDS,
      execArgv: [],
      env: { ...(process.env as Record<string, string>), OMP_NUM_THREADS: String(threads) },
    });
    // An idle worker that dies is replaced when it is next needed.
    return workers.on("error", () => {});
  }

  private async spread<Item, Result>(
    name: "generate" | "score",
    task: ModelPlace & { search?: GenerateOptions },
    items: Item[],
    sources: string[],
    signal?: AbortSignal,
  ): Promise<Result[]> {
    this.workers ??= this.start();
    const workers = await this.workers;
    const results = new Array<Result>(items.length);
    const waiting = sharesOf(sources, SHARES_PER_JOB * this.count);
    // A share is handed over only when its turn comes, so an abort leaves none in the queue.
    const work = async (): Promise<void> => {
      for (let share = waiting.shift(); share; share = waiting.shift()) {
        signal?.throwIfAborted();
        const part = { ...task, items: share.map((at) => items[at]) };
        const run = (): Promise<Result[]> => workers.run(part, { name });
        // A worker that was killed is replaced, so its share gets a second try.
        const done = await run().catch(run);
        for (const [offset, at] of share.entries()) results[at] = done[offset];
      }
    };
    await this.aside(() => Promise.all(Array.from({ length: this.count }, work)));
    return results;
  }
}
