/** The items that share a key, in the order in which the keys first come. */
export function groupsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** Runs `work` on batches of items that share a bucket. Results are in the items' order. */
export async function inBuckets<Item, Result>(
  items: Item[],
  bucketOf: (item: Item) => string | number,
  size: number,
  work: (batch: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  for (const indices of groupsOf([...items.keys()], (index) => bucketOf(items[index]))) {
    for (let start = 0; start < indices.length; start += size) {
      const batch = indices.slice(start, start + size);
      const done = await work(batch.map((index) => items[index]));
      for (const [offset, index] of batch.entries()) results[index] = done[offset];
    }
  }
  return results;
}
