import { InputError } from "../../errors.js";
import type { Decoding } from "../../io/lines.js";
import type { Request } from "../../paraphrase/options.js";
import type { Notice } from "../../paraphrase/result.js";
import type { Entities } from "./entities.js";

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
  /** The format's own check on each reworded sentence. */
  guard?: Request["guard"];
  /** The entities that other fields of its row locate by offsets. */
  entities?: Entities;
  /** Why the format can give it no additions. */
  fault?: Notice;
}

/** The file is not of examples at all. In a folder it is passed over. */
export class NoExamples extends InputError {}

/** A piece of a file. With no additions, blocks join to the file plus a table's new column. */
export interface Block {
  example?: Example;
  /** Whether every shard starts with it, as with a header. */
  heads?: boolean;
  /** Whether it must stay in the same shard as the block before it. */
  continues?: boolean;
  /** `row` is the number of its example. */
  write(additions: string[], row: number): string;
}

export interface Document {
  /** `rows` and `rasa` (annotated) gain paraphrases; the others are reworded in place. */
  kind: "rows" | "rasa" | "text" | "markdown";
  /** The intents to reword, or none for all. */
  intents: string[];
  /** The names of its columns, if it has any. */
  columns?: string[];
  /** Whether parts of it could not be joined as text. */
  indivisible?: boolean;
  /** Reads the file from its start. */
  blocks(): AsyncIterable<Block> | Iterable<Block>;
}

export interface ReadOptions extends Decoding {
  column?: string;
  /** Intents to reword. An entry that names a table's column selects the label column. */
  label?: string[];
}

export function rewordsInPlace({ kind }: Document): boolean {
  return kind === "text" || kind === "markdown";
}

export function verbatim(text: string, place: Pick<Block, "heads" | "continues"> = {}): Block {
  return { ...place, write: () => text };
}

/** Appends `others` to a line. If `ending` is empty (end of file), none is added at the end. */
export function followedBy(
  line: string,
  others: string[],
  ending: string,
  usualEnding: string,
): string {
  return [line, ...others].join(ending || usualEnding) + ending;
}
