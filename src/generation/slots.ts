export interface Arrangement {
  /** For each new slot, the old one that fills it. */
  kept: number[];
  /** The new slot of each row. */
  slots: number[];
}

/** Compacts rows, given by their old slots, into the first slots, moving as few as possible. */
export function arrange(old: number[]): Arrangement {
  const kept = old.map(() => -1);
  const staying = old.map((slot) => {
    const stays = kept[slot] === -1;
    if (stays) kept[slot] = slot;
    return stays;
  });
  let gap = -1;
  const slots = old.map((slot, row) => {
    if (staying[row]) return slot;
    gap = kept.indexOf(-1, gap + 1);
    kept[gap] = slot;
    return gap;
  });
  return { kept, slots };
}
