// Small tools for waiting: a wake-up signal, a queue of turns, and a bounded wait.

import { afterAwake } from "./clock.ts";

/** Tells listeners that something changed; they look for themselves what it was. */
export class Signal {
  #listeners: Set<() => void> = new Set();

  /** @returns Removes the listener. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  raise() {
    for (const listener of [...this.#listeners]) listener();
  }
}

/** Runs jobs one at a time, in the order given. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<T>(job: () => Promise<T>) {
    const result = this.#last.then(job);
    this.#last = result.catch(() => undefined);
    return result;
  }
}

/** Whether `promise` is fulfilled within `ms` of time spent awake. Its rejection is passed on. */
export function within(ms: number, promise: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const cancel = afterAwake(ms, () => resolve(false));
    promise.then(() => resolve(true), reject).finally(cancel);
  });
}
