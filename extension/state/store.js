// Stored state. Every record carries the version of its format; one in another format is left unread.

import { Signal } from "../waiting.js";

const FORMAT = 1;

/** Raised whenever something changes that the person can see or decide. */
export const changed = new Signal();

/**
 * @param {"local" | "session"} area `session` outlives the worker, and `local` the browser.
 * @param {string} key
 * @returns {Promise<any>}
 */
export async function load(area, key) {
  const record = /** @type {{format?: number, value?: unknown} | undefined} */ (
    (await chrome.storage[area].get(key))[key]
  );
  return record?.format === FORMAT ? record.value : undefined;
}

/**
 * @param {"local" | "session"} area
 * @param {string} key
 * @param {unknown} value
 */
export function store(area, key, value) {
  return chrome.storage[area].set({ [key]: { format: FORMAT, value } });
}
