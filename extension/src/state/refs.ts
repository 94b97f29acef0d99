// Refs: short names for elements. The library in each document numbers the nodes that it has read with keys,
// and this gives each key a number that the tab has never used, so a ref from an earlier page is stale and
// cannot hit something else. The numbers are stored and the keys live in the page, so refs outlive both the
// debugger's hold and the worker.

import { ignore } from "../failure.ts";
import { load, store } from "./store.ts";

/** Keys in a row that have numbers in a row. */
export interface Run {
  /** Of the library that made the keys. */
  token: string;
  frameId: string;
  /** The first. */
  key: number;
  /** The first. */
  number: number;
  length: number;
}

const loaded: Map<number, Promise<Refs>> = new Map();
const MOST_RUNS = 2000;
/** So many more numbers are stored as used, so that most answers need not wait for the storage. */
const SPARE_NUMBERS = 100;
/** Of each frame. The browser keeps fewer for its Back button, and storing all would slow each load more than the last. */
const STORED_DOCUMENTS = 10;

export class Refs {
  #next;
  /** Where the next worker would go on. */
  #storedNext;
  /** The oldest first. */
  #runs: Run[];
  /** For each frame, the tokens of the documents that answered last, the latest at the end. */
  #recent = new Map<string, string[]>();
  #save;

  constructor(
    save: (state: { next: number; runs: Run[] }) => Promise<unknown>,
    stored?: { next: number; runs?: Run[] },
  ) {
    this.#save = save;
    this.#next = this.#storedNext = stored?.next ?? 1;
    this.#runs = stored?.runs ?? [];
    for (const { frameId, token } of this.#runs) this.#noteAnswer(frameId, token);
  }

  #noteAnswer(frameId: string, token: string) {
    const others = this.#recent.get(frameId)?.filter((other) => other !== token) ?? [];
    this.#recent.delete(frameId);
    this.#recent.set(frameId, [...others, token].slice(-STORED_DOCUMENTS));
    if (this.#recent.size > MOST_RUNS) this.#recent.delete(this.#recent.keys().next().value ?? "");
  }

  /** Turns the placeholders in a library's answer into refs, and sees that their numbers are stored as used. */
  async publish(answer: string, { token, frameId, keyCount }: { token: string; frameId: string; keyCount: number }) {
    if (!answer.includes(`ref_${token}_`)) return answer;
    this.#noteAnswer(frameId, token);
    const own = this.#runs.filter((run) => run.token === token);
    const last = own.at(-1);
    const key = last ? last.key + last.length : 1;
    const length = keyCount - key + 1;
    if (length > 0) {
      if (last && last.number + last.length === this.#next) last.length += length;
      else {
        const run = { token, frameId, key, number: this.#next, length };
        own.push(run);
        this.#runs = [...this.#runs.slice(1 - MOST_RUNS), run];
      }
      this.#next += length;
      if (this.#next > this.#storedNext) await this.#store();
      // A worker that dies before this is stored only makes the new refs stale.
      else setTimeout(() => this.#store().catch(ignore));
    }
    return answer.replace(new RegExp(`ref_${token}_(\\d+)`, "g"), (_, digits) => {
      const run = own.findLast((candidate) => candidate.key <= Number(digits));
      // No element has ref_0, so a key whose number was forgotten is refused as stale.
      return `ref_${run ? run.number + Number(digits) - run.key : 0}`;
    });
  }

  async #store() {
    const next = this.#next + SPARE_NUMBERS;
    const runs = this.#runs.filter(({ frameId, token }) => this.#recent.get(frameId)?.includes(token));
    await this.#save({ next, runs });
    this.#storedNext = next;
  }

  lookUp(ref: string) {
    const number = Number(/^ref_([1-9]\d*)$/.exec(ref)?.[1]);
    const run = this.#runs.find(
      (candidate) => number >= candidate.number && number < candidate.number + candidate.length,
    );
    return run && { token: run.token, frameId: run.frameId, key: run.key + number - run.number };
  }
}

export function refsOf(tabId: number) {
  const name = `refs:${tabId}`;
  // Where storage is full, the refs go stale with the worker, but their numbers are still not used again.
  const save = (state: { next: number }) =>
    store("session", name, state).catch(() => store("session", name, { next: state.next }));
  const refs =
    loaded.get(tabId) ?? load<{ next: number; runs?: Run[] }>("session", name).then((stored) => new Refs(save, stored));
  loaded.set(tabId, refs);
  return refs;
}

export function dropRefs(tabId: number) {
  loaded.delete(tabId);
  return chrome.storage.session.remove(`refs:${tabId}`).catch(ignore);
}
