// Refs: short names for elements. A ref names one node of one document, and a tab never gives the same
// number twice, so a ref from an earlier page is stale and cannot hit something else. They are stored, and
// outlive both the debugger's hold and the worker.

import { ignore } from "../failure.js";
import { load, store } from "../state/store.js";

/** @type {Map<number, Refs>} */
const loaded = new Map();
const MOST_REFS = 50_000;

export class Refs {
  #key;
  #next;
  /** @type {Map<string, Map<number, number>>} For each document, the ref of each node. */
  #documents;

  /**
   * @param {string} key
   * @param {{next: number, documents: [string, [number, number][]][]}} [stored]
   */
  constructor(key, stored) {
    this.#key = key;
    this.#next = stored?.next ?? 1;
    this.#documents = new Map(stored?.documents.map(([id, nodes]) => [id, new Map(nodes)]));
  }

  /**
   * @param {import("./frames.js").Frame} frame
   * @param {number} backendNodeId
   */
  name(frame, backendNodeId) {
    const nodes = this.#documents.get(documentOf(frame)) ?? new Map();
    this.#documents.set(documentOf(frame), nodes);
    if (!nodes.has(backendNodeId)) nodes.set(backendNodeId, this.#next++);
    return `ref_${nodes.get(backendNodeId)}`;
  }

  /**
   * @param {string} ref
   * @param {import("./frames.js").Frame[]} frames The tab's frames now.
   */
  lookUp(ref, frames) {
    for (const frame of frames) {
      for (const [backendNodeId, number] of this.#documents.get(documentOf(frame)) ?? []) {
        if (ref === `ref_${number}`) return { frame, backendNodeId };
      }
    }
    return undefined;
  }

  /**
   * Stores the refs, without those of documents that are gone, or the oldest where there are too many.
   * @param {import("./frames.js").Frame[]} frames The tab's frames now.
   */
  async save(frames) {
    const live = new Set(frames.map(documentOf));
    const documents = [...this.#documents].filter(([id]) => live.has(id));
    const kept = documents.map(([id, nodes]) => /** @type {const} */ ([id, [...nodes].slice(-MOST_REFS)]));
    this.#documents = new Map(kept.map(([id, nodes]) => [id, new Map(nodes)]));
    // Where storage is full, the refs go stale with the worker, but their numbers are still not used again.
    await store("session", this.#key, { next: this.#next, documents: kept }).catch(() =>
      store("session", this.#key, { next: this.#next, documents: [] }),
    );
  }
}

/** @param {import("./frames.js").Frame} frame */
function documentOf({ id, loaderId }) {
  return `${id}/${loaderId}`;
}

/** @param {number} tabId */
export async function refsOf(tabId) {
  const key = `refs:${tabId}`;
  const refs = loaded.get(tabId) ?? new Refs(key, await load("session", key));
  loaded.set(tabId, refs);
  return refs;
}

/** @param {number} tabId */
export function dropRefs(tabId) {
  loaded.delete(tabId);
  return chrome.storage.session.remove(`refs:${tabId}`).catch(ignore);
}
