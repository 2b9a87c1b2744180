/** A text in a user's file that may be paraphrased. */
export interface Example {
  /** Where it begins in the file. */
  line: number;
  /** As the file has it, annotations included. */
  text: string;
  label?: string;
  /** Whether an earlier run added it. It then counts as an example, but not as a row. */
  added?: boolean;
  /** Markup within it that must not change. */
  keep?: string[];
}

/** A stretch of a file. With no additions, the blocks joined give the file again, but for a table's new column. */
export interface Block {
  example?: Example;
  /** Whether every shard opens with it, as with a header. */
  heads?: boolean;
  /** Whether it makes no sense apart from the block before it, so that no shard may begin here. */
  continues?: boolean;
  /** `row` is the number of its example. */
  write(additions: string[], row: number): string;
}

export interface Document {
  /** `rows` gain paraphrases after them, `rasa` has annotations too, and the others are reworded in place. */
  kind: "rows" | "rasa" | "text" | "markdown";
  /** The intents to reword, or none for all. */
  intents: string[];
  /** The names of its columns, if it has any. */
  columns?: string[];
  /** Reads the file from its start. */
  blocks(): AsyncIterable<Block> | Iterable<Block>;
}

export interface ReadOptions {
  column?: string;
  /** Intents. The name of a table's column among them says where the labels are. */
  label?: string[];
}

export function rewordsInPlace({ kind }: Document): boolean {
  return kind === "text" || kind === "markdown";
}

export function verbatim(text: string, place: Pick<Block, "heads" | "continues"> = {}): Block {
  return { ...place, write: () => text };
}

/** A line with others after it. The last line of a file may have no `ending`, and then gains none. */
export function followedBy(
  line: string,
  others: string[],
  ending: string,
  usualEnding: string,
): string {
  return [line, ...others].join(ending || usualEnding) + ending;
}
