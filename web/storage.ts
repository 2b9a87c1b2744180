// Keeps the draft across reloads. Each tab has its own, and a new tab opens with the latest.
import { z } from "zod";
import { type Draft, EMPTY } from "./draft.js";

const KEY = "otherwords draft";

const sentence = z.object({
  start: z.int(),
  end: z.int(),
  text: z.string(),
  original: z.string(),
  typed: z.string(),
});
/** `typed` may be ahead of the draft, which follows it only after a pause. */
const saved = z.object({
  typed: z.string(),
  draft: z.object({ text: z.string(), sentences: z.array(sentence) }),
});

export function restore(): { typed: string; draft: Draft } | undefined {
  try {
    const json = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
    const value = JSON.parse(json ?? "null");
    return saved.safeParse(value).data ?? (value && { typed: String(value.typed), draft: EMPTY });
  } catch {
    return undefined;
  }
}

/** False if the browser refuses, as it may in a private window or on a full disk. */
export function save(typed: string, draft: Draft): boolean {
  try {
    for (const storage of [sessionStorage, localStorage])
      storage.setItem(KEY, JSON.stringify({ typed, draft }));
    return true;
  } catch {
    return false;
  }
}
