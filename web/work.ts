// Gives the worker one task at a time, always the one that the writer needs most.
import { isHandEdited, type Sentence } from "./draft.js";
import { Offers, type Wishes } from "./offers.js";

/** How many sentences after the chosen one get their alternatives unasked. */
const AHEAD = 20;

export interface View {
  sentences: Sentence[];
  chosen: number;
  wishes: Wishes;
}

interface Task {
  key: string;
  run(signal: AbortSignal): Promise<void>;
}

export class Work {
  /** Set by Stop or by a failure, until the writer asks for something. */
  stopped = false;
  failure: unknown;
  private current: { key: string; stop: AbortController } | undefined;
  /** The key of the sentence for which others are wanted. */
  private more: string | undefined;

  constructor(
    readonly offers: Offers,
    private readonly view: () => View,
    private readonly onChange: () => void,
  ) {}

  get busy(): boolean {
    return this.current !== undefined;
  }

  isFinding(sentence: Sentence, wishes: Wishes): boolean {
    const wanted =
      !this.offers.of(sentence, wishes) || this.more === Offers.keyOf(sentence, wishes);
    return wanted && !this.stopped;
  }

  findOthers(sentence: Sentence, wishes: Wishes): void {
    if (this.offers.of(sentence, wishes)) this.more = Offers.keyOf(sentence, wishes);
    this.resume();
  }

  /** Drops the task under way if another has become more urgent. */
  resume(): void {
    [this.stopped, this.failure] = [false, undefined];
    const task = this.next();
    if (task?.key !== this.current?.key) {
      this.current?.stop.abort();
      this.current = undefined;
      if (task) void this.start(task);
    }
    this.onChange();
  }

  stop(): void {
    this.current?.stop.abort();
    [this.stopped, this.current, this.more] = [true, undefined, undefined];
    this.onChange();
  }

  private async start({ key, run }: Task): Promise<void> {
    const stop = new AbortController();
    this.current = { key, stop };
    try {
      await run(stop.signal);
    } catch (error) {
      if (stop.signal.aborted) return;
      this.failure = error;
      return this.stop();
    }
    if (stop.signal.aborted) return;
    if (this.more === key) this.more = undefined;
    this.current = undefined;
    this.resume();
  }

  private next(): Task | undefined {
    const { offers } = this;
    const { sentences, chosen, wishes } = this.view();
    const edited = sentences.find((one) => isHandEdited(one) && offers.doubts(one) === undefined);
    if (edited)
      return { key: `check ${edited.typed}`, run: (signal) => offers.check(edited, signal) };
    const sentence = sentences
      .slice(chosen, chosen + AHEAD)
      .find((one) => this.isFinding(one, wishes));
    if (!sentence) return undefined;
    return {
      key: Offers.keyOf(sentence, wishes),
      run: (signal) => offers.find(sentence, wishes, signal),
    };
  }
}
