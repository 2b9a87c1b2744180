import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { regroup } from "../../datasets/regroup/regroup.js";
import { InputError, type Notify } from "../../errors.js";
import { readText, roundedJson, unreadable } from "../../io/files.js";
import { folderNamed, readManifest } from "../../io/folder.js";
import { writeSafely } from "../../io/write.js";
import { CHECKPOINT_FILE } from "../../train/checkpoint.js";
import type { Progress } from "../../train/loop.js";
import { builtInRecipes, loadRecipe } from "../../train/recipe.js";
import { train } from "../../train/train.js";
import { DrawCache } from "../draw-cache.js";
import { evaluateWith } from "../evaluate.js";
import type { ScoreReport } from "../metrics/corpus.js";
import { changesFor } from "./changes.js";
import { type Row, readTable, resultFile, type Table } from "./file.js";

export interface TableOptions {
  /** The folders of the corpora, of the training runs and of the results. */
  data: string;
  runs: string;
  results: string;
  seeds: number;
  /** The names of the rows to run. By default all. */
  only?: string[];
  /** Uses each recipe's published size, and keeps the results apart. */
  paper?: boolean;
  device: "cpu" | "cuda";
  notify: Notify;
  onProgress?: (done: number, total: number) => void;
}

/** Scores, with the cost of training the model. */
interface Scored extends ScoreReport {
  epochs: number | null;
  minutes: number | null;
  hardware: string | null;
}

/** A saved experiment. `key` is a hash of all that determines its scores. */
export interface Result extends Scored {
  recipe: string | null;
  set: Record<string, unknown>;
  seed: number;
  command: string;
  key: string;
}

/** A model that a row needs. Rows and tables that ask for the same one share its folder. */
interface Run {
  recipe: string;
  set: Record<string, unknown>;
  id: string;
}

function keyOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 8);
}

async function contentHash(path: string): Promise<string> {
  const hash = createHash("sha256");
  try {
    for await (const chunk of createReadStream(path)) hash.update(chunk);
  } catch (error) {
    throw unreadable(path, error);
  }
  return hash.digest("hex");
}

async function savedAt<Saved>(path: string): Promise<Saved | undefined> {
  return existsSync(path) ? JSON.parse(await readText(path)) : undefined;
}

class Comparison {
  private readonly cache = new DrawCache();
  private readonly hashes = new Map<string, Promise<string>>();

  constructor(
    private readonly table: Table,
    private readonly options: TableOptions,
    private readonly command: string,
  ) {}

  async runOf(row: Row, seed: number): Promise<Run | undefined> {
    if (!row.recipe) return undefined;
    const { table, options } = this;
    const recipe = options.paper ? `${row.recipe}-paper` : row.recipe;
    const set = options.paper
      ? { ...row.set, seed }
      : { ...(await changesFor(recipe, table, row)), seed };
    const { name, ...settings } = await loadRecipe(recipe, set);
    const corpora = await this.identities(row.train ?? table.train, row.valid ?? table.valid);
    const named = [settings.trees, settings.glove?.file].flatMap((file) => file ?? []);
    const files = await Promise.all(named.map((file) => this.hashOf(file)));
    return { recipe, set, id: `${name}-${keyOf([settings, corpora, files])}` };
  }

  /** Trains and scores a row, skipping whatever is already saved. */
  async complete(
    row: Row,
    seed: number,
    folder: string,
    test: string,
  ): Promise<{ path: string; result: Result }> {
    const { table, options } = this;
    const run = await this.runOf(row, seed);
    const corpora = await this.identities(row.train ?? table.train, test);
    const key = keyOf([
      run?.id,
      corpora,
      row.baseline,
      row.search,
      row.consensus,
      row.decoder,
      table.cosine,
    ]);
    const path = join(
      options.results,
      options.paper ? `${folder}-paper` : folder,
      resultFile(row, seed),
    );
    const kept = await savedAt<Result>(path);
    if (kept?.key === key) return { path, result: kept };

    // Another table may have scored this model in the same way.
    const shared = run && join(options.runs, run.id, `scores-${key}.json`);
    const scored =
      (shared && (await savedAt<Scored>(shared))) || (await this.scored(row, run, seed, test));
    if (shared) await writeSafely(shared, roundedJson(scored));
    const command = `${this.command} --only ${row.name}`;
    const result: Result = {
      ...scored,
      recipe: run?.recipe ?? null,
      set: run?.set ?? {},
      seed,
      command,
      key,
    };
    await writeSafely(path, `${roundedJson(result, 2)}\n`);
    return { path, result };
  }

  private async scored(
    row: Row,
    run: Run | undefined,
    seed: number,
    test: string,
  ): Promise<Scored> {
    const { table } = this;
    const { device, notify, onProgress } = this.options;
    const { baseline, search, consensus, decoder } = row;
    const testFile = await this.pathOf(test);
    const model = run && (await this.trained(row, run));
    const system = model
      ? { model, search, consensus, decoder, device }
      : { baseline, train: await this.pathOf(row.train ?? table.train) };
    notify(`Scoring ${row.name} on ${test}.`);
    this.cache.useModel(model);
    const report = await evaluateWith(this.cache, testFile, {
      ...system,
      seed,
      cosine: table.cosine,
      notify,
      onProgress,
    });
    const {
      epochs = null,
      minutes = null,
      hardware = null,
    } = model ? (await readManifest(folderNamed(model))).training : {};
    return { ...report, epochs, minutes, hardware };
  }

  private async trained(row: Row, { recipe, set, id }: Run): Promise<string> {
    const { table } = this;
    const { runs, device, notify, onProgress } = this.options;
    const out = join(runs, id);
    const [learned, valid] = [
      await this.pathOf(row.train ?? table.train),
      await this.pathOf(row.valid ?? table.valid),
    ];
    const resume = existsSync(join(out, CHECKPOINT_FILE));
    const progress = ({ step, totalSteps }: Progress): void => onProgress?.(step, totalSteps);
    await train({
      recipe,
      set,
      train: [learned],
      valid,
      out,
      resume,
      device,
      notify,
      onProgress: progress,
    });
    return out;
  }

  private hashOf(path: string): Promise<string> {
    const hash = this.hashes.get(path) ?? contentHash(path);
    this.hashes.set(path, hash);
    return hash;
  }

  /** What makes each corpus the one that it is: its file's content, and how it is regrouped. */
  private identities(...corpora: string[]): Promise<unknown[]> {
    const identityOf = async (corpus: string): Promise<unknown> => [
      await this.hashOf(this.fileOf(corpus)),
      this.table.regrouped[corpus]?.keepShare,
    ];
    return Promise.all(corpora.map(identityOf));
  }

  private fileOf(corpus: string): string {
    const path = join(this.options.data, this.table.regrouped[corpus]?.file ?? corpus);
    const found = [path, `${path}.gz`].find(existsSync);
    if (found) return found;
    throw new InputError(`The table needs ${path}, gzipped or not. Name its folder with --data.`);
  }

  private async pathOf(corpus: string): Promise<string> {
    const { runs, notify, onProgress } = this.options;
    const [made, found] = [this.table.regrouped[corpus], this.fileOf(corpus)];
    if (!made) return found;
    const out = join(runs, `${corpus}-${keyOf(await this.identities(corpus))}.jsonl`);
    if (!existsSync(out))
      await regroup(found, { out, keepShare: made.keepShare, notify, onProgress });
    return out;
  }
}

/** Trains and scores a table's rows. Skips finished rows and resumes unfinished ones. */
export async function* runTable(
  file: string,
  options: TableOptions,
): AsyncGenerator<{ path: string; result: Result }> {
  const { only, paper, seeds, notify } = options;
  const table = await readTable(file);
  const runnable = table.rows.filter(({ recipe, baseline }) => recipe || baseline);
  const unknown = only?.find((name) => !runnable.some((row) => row.name === name));
  if (unknown)
    throw new InputError(
      `${file} has no row "${unknown}". It has: ${runnable.map(({ name }) => name).join(", ")}.`,
    );
  const rows = runnable
    .filter(({ name }) => only?.includes(name) ?? true)
    .filter(({ name, recipe }) => {
      const unsized = paper && recipe && !builtInRecipes().includes(`${recipe}-paper`);
      if (unsized) notify(`${name} has no published size, and is left out.`);
      return !unsized;
    });
  const comparison = new Comparison(
    table,
    options,
    `otherwords table ${file}${paper ? " --paper" : ""}`,
  );
  // Validate every row's settings before hours of training.
  for (const row of rows) await comparison.runOf(row, 0);
  for (let seed = 0; seed < seeds; seed++) {
    for (const row of rows) {
      for (const [folder, test] of Object.entries(table.tests))
        yield await comparison.complete(row, seed, folder, row.test ?? test);
    }
  }
}
