// When a tab last got input from an agent. A page cannot tell that from the person's, so any at another time is theirs.

import { ignore } from "../failure.ts";

/** The page's clock and the worker's may differ by this much. */
const MARGIN_MS = 50;

export class AgentsInput {
  #underWay = 0;
  #endedAt = 0;

  add(sending: Promise<unknown>) {
    this.#underWay += 1;
    void sending.catch(ignore).then(() => {
      this.#underWay -= 1;
      this.#endedAt = Date.now();
    });
  }

  /** By the wall clock. */
  get lastedUntil() {
    return (this.#underWay ? Date.now() : this.#endedAt) + MARGIN_MS;
  }
}
