// The debugger's handles on a page's objects. The page keeps each alive until it is let go of.

import { ignore } from "../failure.ts";
import type { Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";

/** The group of those that last for a call. */
export const HANDLES = "tabrelay";

/** A script's steps follow each other at once, and letting go between them would hold each up. */
const REST_MS = 50;
const MOST_CALLS = 20;

export class Handles {
  /** The processes in which there are some. */
  readonly heldIn = new Set<Target>();
  readonly #tab;
  #calls = 0;
  #timer = 0;

  constructor(tab: Debuggee) {
    this.#tab = tab;
  }

  callBegins() {
    clearTimeout(this.#timer);
  }

  callEnds() {
    if (!this.heldIn.size) return;
    if (++this.#calls < MOST_CALLS) this.#timer = setTimeout(() => this.#release(), REST_MS);
    else this.#release();
  }

  #release() {
    for (const target of this.heldIn)
      this.#tab.send("Runtime.releaseObjectGroup", { objectGroup: HANDLES }, target).catch(ignore);
    this.forget();
  }

  /** They end with the debugger's hold, too. */
  forget() {
    clearTimeout(this.#timer);
    this.heldIn.clear();
    this.#calls = 0;
  }
}
