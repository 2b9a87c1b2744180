/** How long a part-filled batch waits for more, so that typed input is answered line by line. */
const PATIENCE_MILLISECONDS = 10;

/** Batches of up to `size`. Items read before the stream fails are still yielded. */
export async function* inBatches<Item>(
  items: AsyncIterable<Item>,
  size: number,
): AsyncGenerator<Item[]> {
  const iterator = items[Symbol.asyncIterator]();
  const pull = (): Promise<IteratorResult<Item> | { error: unknown }> =>
    iterator.next().catch((error) => ({ error }));
  let batch: Item[] = [];
  try {
    for (;;) {
      const pending = pull();
      if (batch.length > 0 && !(await settlesSoon(pending))) {
        yield batch;
        batch = [];
      }
      const next = await pending;
      if ("error" in next || next.done) {
        if (batch.length > 0) yield batch;
        if ("error" in next) throw next.error;
        return;
      }
      if (batch.push(next.value) === size) {
        yield batch;
        batch = [];
      }
    }
  } finally {
    // Not awaited: the source may be waiting for an item that never comes.
    iterator.return?.().catch(() => {});
  }
}

function settlesSoon(promise: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PATIENCE_MILLISECONDS, false);
    promise.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
