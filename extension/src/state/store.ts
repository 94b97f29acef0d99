// Stored state. Every record carries the version of its format; one in another format is left unread.

import { Signal } from "../waiting.ts";

const FORMAT = 1;

/** Raised whenever something changes that the person can see or decide. */
export const changed = new Signal();

/** @param area `session` outlives the worker, and `local` the browser. */
export async function load<T>(area: "local" | "session", key: string) {
  const record = (await chrome.storage[area].get(key))[key] as { format?: number; value?: T } | undefined;
  return record?.format === FORMAT ? record.value : undefined;
}

export function store(area: "local" | "session", key: string, value: unknown) {
  return chrome.storage[area].set({ [key]: { format: FORMAT, value } });
}
