/** Runs `work` on batches of items that share a bucket, and gives the results in the items' order. */
export async function inBuckets<Item, Result>(
  items: Item[],
  bucketOf: (item: Item) => string | number,
  size: number,
  work: (batch: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const buckets = new Map<string | number, number[]>();
  for (const [index, item] of items.entries()) {
    const bucket = bucketOf(item);
    if (!buckets.get(bucket)?.push(index)) buckets.set(bucket, [index]);
  }
  const results = new Array<Result>(items.length);
  for (const indices of buckets.values()) {
    for (let start = 0; start < indices.length; start += size) {
      const batch = indices.slice(start, start + size);
      const done = await work(batch.map((index) => items[index]));
      for (const [place, index] of batch.entries()) results[index] = done[place];
    }
  }
  return results;
}
