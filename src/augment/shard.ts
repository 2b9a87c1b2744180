import type { NumberedBlock } from "./parts.js";

/** The `index`th of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** How many rows come before a shard, and how many up to its end. */
export function boundsOf({ index, count }: Shard, rows: number): [number, number] {
  return [Math.ceil(((index - 1) * rows) / count), Math.ceil((index * rows) / count)];
}

/** A shard is the file's header and consecutive rows; the shards in order cover the file. */
export async function* blocksOfShard(
  blocks: AsyncIterable<NumberedBlock>,
  shard: Shard,
  rows: number,
): AsyncGenerator<NumberedBlock> {
  const [before, last] = boundsOf(shard, rows);
  let inside = shard.index === 1;
  for await (const block of blocks) {
    if (block.row !== undefined && !block.continues)
      inside = block.row > before && block.row <= last;
    if (inside || block.heads) yield block;
  }
}
